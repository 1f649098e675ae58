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

/// The driver splits a value from its flag, and -cc1 then reads "@FILE" for
/// more flags.
static bool namesFileOfFlags(StringRef Word) {
  StringRef Before = Word.split('@').first;
  return Word.contains('@') &&
         (Before.empty() || (Before.starts_with("-") && !Before.contains('/') &&
                             !(Before.starts_with("-D") && Before.size() > 2)));
}

Error checkFlags(ArrayRef<std::string> Flags) {
  StringRef Previous;
  for (StringRef Word : unwrap(Flags)) {
    if (namesFileOfFlags(Word) || isOneOf(Word, RunsCode))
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

/// These take the next word, which is only read.
static constexpr StringRef AllowedWithValue[] = {"-I",
                                                 "-D",
                                                 "-U",
                                                 "-x",
                                                 "-isystem",
                                                 "-iquote",
                                                 "-idirafter",
                                                 "-include",
                                                 "-imacros",
                                                 "-target",
                                                 "-triple",
                                                 "-target-cpu",
                                                 "-target-feature",
                                                 "-fdebug-compilation-dir",
                                                 "-ast-dump-filter",
                                                 "-main-file-name",
                                                 "-resource-dir",
                                                 "-internal-isystem",
                                                 "-isysroot",
                                                 "--sysroot",
                                                 "-mrelocation-model",
                                                 "-ferror-limit",
                                                 "-mtriple",
                                                 "-march",
                                                 "-mcpu",
                                                 "-mattr",
                                                 "-filetype",
                                                 "-passes",
                                                 "-run-pass"};

/// The families of clang's flags that choose a language, code, debug info,
/// warnings or a product.
static constexpr StringRef AllowedFamilies[] = {
    "O",       "g",        "w",         "f",        "m",
    "std",     "pedantic", "ansi",      "nostd",    "nobuiltininc",
    "target=", "c",        "S",         "E",        "P",
    "dM",      "x",        "emit-",     "disable-", "debug",
    "dwarf",   "ast-dump", "no-opaque", "opaque-",  "Qunused",
    "pipe",    "verify"};

/// Within those families, and among LLVM's options, these write or run
/// something.
static constexpr StringRef Excluded[] = {
    "profile", "coverage",   "gcov",    "plugin", "module",
    "file=",   "dir=",       "output=", "save",   "dot-",
    "remarks", "time-trace", "record",  "gen-",   "link"};

static bool isHarmless(StringRef Word, bool IsLlvmOption) {
  if (Word.starts_with("-D") || Word.starts_with("-U") ||
      Word.starts_with("-I") ||
      (Word.starts_with("-W") && !Word.contains(',')) ||
      (Word.contains('=') &&
       llvm::is_contained(ReadsPath, Word.ltrim('-').split('=').first)))
    return true;
  return Word.starts_with("-") && !leavesFolder(Word) &&
         !isOneOf(Word, RunsCode) &&
         llvm::none_of(Excluded,
                       [&](StringRef Part) { return Word.contains(Part); }) &&
         (IsLlvmOption || isOneOf(Word, AllowedFamilies));
}

Error checkAllowList(const Command &Stage) {
  ArrayRef<std::string> Flags = Stage.Flags;
  // Each word is read as the tool will read it, so none can pass for a value.
  while (!Flags.empty()) {
    StringRef Forwarder =
        Flags.size() > 1 && (Flags[0] == "-Xclang" || Flags[0] == "-mllvm")
            ? Flags[0]
            : StringRef();
    size_t Step = Forwarder.empty() ? 1 : 2;
    StringRef Word = Flags[Step - 1];
    bool HasValue = llvm::is_contained(AllowedWithValue, Word) &&
                    Flags.size() >= 2 * Step &&
                    (Forwarder.empty() || Flags[Step] == Forwarder);
    if (HasValue ? StringRef(Flags[2 * Step - 1]).contains("gcov")
                 : !isHarmless(Word, Stage.Program != Tool::Clang ||
                                         Forwarder == "-mllvm"))
      return makeError("the flag '" + Word +
                       "' is not known to be harmless, and this compiler "
                       "cannot be confined");
    Flags = Flags.drop_front(HasValue ? 2 * Step : Step);
  }
  return Error::success();
}

} // namespace bpfhunt
