#include "harness/case/FlagPolicy.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace bpfhunt {

// Names are without their dashes, since LLVM's tools take one or two, and match
// as prefixes.

/// These load a library, choose or run another program, or read more flags from
/// a file.
static constexpr StringRef RunsCode[] = {"load",
                                         "plugin",
                                         "add-plugin",
                                         "fplugin",
                                         "fpass-plugin",
                                         "hipspv-pass-plugin",
                                         "B",
                                         "prefix",
                                         "ccc-",
                                         "config",
                                         "specs",
                                         "driver-mode",
                                         "fuse-ld",
                                         "ld-path",
                                         "gcc-",
                                         "no-integrated-as",
                                         "fno-integrated-as",
                                         "offload",
                                         "cuda",
                                         "hip",
                                         "fopenmp",
                                         "fsycl",
                                         "amdgpu-arch",
                                         "nvptx-arch",
                                         "ptxas-path",
                                         "fthinlto-distributor",
                                         "exec-on-ir-change",
                                         "print-changed-diff-path",
                                         "print-changed-dot-path",
                                         "view-",
                                         "cc1as",
                                         "cc1gen"};

/// These write where no path on the command line shows it.
static constexpr StringRef WritesElsewhere[] = {"fmodules", "fimplicit-modules",
                                                "working-directory"};

/// The value of these is only read, or only recorded, so it may be any path.
static constexpr StringRef ReadsPath[] = {"I",
                                          "D",
                                          "U",
                                          "isystem",
                                          "iquote",
                                          "idirafter",
                                          "include",
                                          "imacros",
                                          "isysroot",
                                          "sysroot",
                                          "resource-dir",
                                          "internal-isystem",
                                          "internal-externc-isystem",
                                          "main-file-name",
                                          "fdebug-compilation-dir",
                                          "fcoverage-compilation-dir",
                                          "ffile-compilation-dir",
                                          "fdebug-prefix-map",
                                          "ffile-prefix-map",
                                          "fmacro-prefix-map",
                                          "fcoverage-prefix-map",
                                          "object-file-name"};

/// These hand their value on as a flag.
static constexpr StringRef Forwarders[] = {"-Xclang", "-mllvm",
                                           "-Xpreprocessor", "-Xassembler"};

static bool isOneOf(StringRef Flag, ArrayRef<StringRef> Names) {
  return Flag.starts_with("-") && llvm::any_of(Names, [&](StringRef Name) {
           return Flag.ltrim('-').starts_with(Name);
         });
}

/// The flags as the program that finally reads them will see them.
static std::vector<StringRef> unwrap(ArrayRef<std::string> Flags) {
  std::vector<StringRef> Words;
  for (StringRef Flag : Flags) {
    if (Flag.starts_with("-W") && Flag.substr(3).starts_with(","))
      llvm::append_range(Words, llvm::split(Flag.drop_front(4), ','));
    else if (!llvm::is_contained(Forwarders, Flag))
      Words.push_back(Flag);
  }
  for (StringRef &Word : Words)
    while (llvm::is_contained(Forwarders, Word.split('=').first))
      Word = Word.split('=').second;
  return Words;
}

static bool leavesFolder(StringRef Word) {
  // A path may be a word, follow '=' or ',', or be joined to its flag.
  if (Word.starts_with("-"))
    return Word.contains('/') || Word.contains("..");
  return Word.starts_with("/") || Word.starts_with("~") || Word.contains("..");
}

Error checkFlags(ArrayRef<std::string> Flags) {
  StringRef Previous;
  for (StringRef Word : unwrap(Flags)) {
    if (Word.starts_with("@") || isOneOf(Word, RunsCode))
      return makeError("the flag '" + Word +
                       "' is refused: it can load code or run a program");
    bool IsReadValue = !Word.starts_with("-") && isOneOf(Previous, ReadsPath) &&
                       llvm::is_contained(ReadsPath, Previous.ltrim('-'));
    if (isOneOf(Word, WritesElsewhere) ||
        (leavesFolder(Word) && !IsReadValue && !isOneOf(Word, ReadsPath)))
      return makeError(
          "the flag '" + (Word.starts_with("-") ? Twine() : Previous + " ") +
          Word + "' is refused: it can write outside the scratch folder");
    Previous = Word;
  }
  return Error::success();
}

} // namespace bpfhunt
