#include "harness/artifacts/HostCompiler.h"

#include "harness/support/Text.h"

#include "llvm/Config/llvm-config.h"

namespace bpfhunt {

/// -f flags that are about the code made, not about the language.
static bool isCodeFlag(StringRef Flag) {
  constexpr StringRef Subjects[] = {
      "sanitize", "lto",   "profile", "coverage", "instrument", "stack-protec",
      "pic",      "PIC",   "pie",     "PIE",      "debug",      "section",
      "unroll",   "jump-", "inline-", "embed",    "syntax-only"};
  return llvm::any_of(Subjects, [&](StringRef S) { return Flag.contains(S); });
}

std::vector<std::string> languageFlags(const Case &C) {
  constexpr StringRef WithValue[] = {"-D",         "-U",       "-I",
                                     "-x",         "-isystem", "-iquote",
                                     "-idirafter", "-include", "-imacros"};
  std::vector<std::string> Kept;
  ArrayRef<std::string> Flags = C.Pipeline.front().Flags;
  for (size_t I = 0; I < Flags.size(); ++I) {
    StringRef Flag = Flags[I];
    if (Flag == "-Xclang" || Flag == "-mllvm") {
      ++I;
    } else if (llvm::is_contained(WithValue, Flag) && I + 1 < Flags.size()) {
      Kept.insert(Kept.end(), {Flags[I], Flags[I + 1]});
      ++I;
    } else if (Flag.starts_with("-std=") || Flag == "-ansi" ||
               Flag == "-mms-bitfields" ||
               (Flag.starts_with("-f") && !isCodeFlag(Flag)) ||
               llvm::any_of(WithValue,
                            [&](StringRef P) { return Flag.starts_with(P); })) {
      Kept.push_back(Flag.str());
    }
  }
  return Kept;
}

/// Removes what a program could tell x86-64 Linux from BPF by.
static constexpr StringRef LikeBpf =
    "-U__x86_64__ -U__x86_64 -U__amd64__ -U__amd64 -U__SSE__ -U__SSE2__ "
    "-U__linux__ -U__linux -Ulinux -U__gnu_linux__ -U__unix__ -U__unix -Uunix "
    "-U__BIGGEST_ALIGNMENT__ -D__BIGGEST_ALIGNMENT__=8";

static Expected<Compiler &> hostCompiler() {
  static thread_local std::unique_ptr<Compiler> Clang;
  if (!Clang) {
    Expected<Toolchain> Own = findToolchain(std::to_string(LLVM_VERSION_MAJOR));
    if (!Own)
      return makeError("the host reference needs a compiler: " +
                       toString(Own.takeError()));
    if (Error E = createFastCompiler(*Own).moveInto(Clang))
      return E;
  }
  return *Clang;
}

Expected<Compilation> compileOnHost(const Case &C,
                                    ArrayRef<std::string> Flags) {
  Expected<Compiler &> Clang = hostCompiler();
  if (!Clang)
    return Clang.takeError();
  Case Rebuilt = C;
  Rebuilt.Pipeline = {{Tool::Clang, splitWords(LikeBpf)}};
  std::vector<std::string> &All = Rebuilt.Pipeline[0].Flags;
  llvm::append_range(All, languageFlags(C));
  // Without a loader, this builtin is its argument.
  All.insert(All.end(), {"-D__builtin_preserve_access_index(...)=(__VA_ARGS__)",
                         "-Wno-everything"});
  llvm::append_range(All, Flags);
  return Clang->compile(Rebuilt);
}

static std::vector<std::string> flagsFor(HostBuild Build) {
  std::vector<std::string> Flags = {"--target=x86_64-linux-gnu",
                                    "-c",
                                    "-fno-pic",
                                    "-mlong-double-64",
                                    "-fno-common",
                                    "-fdata-sections",
                                    "-fno-asynchronous-unwind-tables",
                                    "-fno-stack-protector"};
  if (Build == HostBuild::Optimized) {
    Flags.push_back("-O2");
    return Flags;
  }
  // The kernel's flavour of MemorySanitizer asks its runtime about each access,
  // so the runner can check bounds as well, and there is no library to link.
  Flags.insert(Flags.end(), {"-O0", "-fsanitize=kernel-memory"});
  if (Build == HostBuild::Sanitized)
    Flags.insert(Flags.end(),
                 {"-fsanitize=undefined", "-fno-sanitize=function,vptr",
                  "-fno-sanitize-recover=undefined", "-Werror=unsequenced"});
  return Flags;
}

static Reference readRefusal(const Compilation &Built) {
  StringRef Message = between(Built.Process.Stderr, "error: ", "\n");
  if (Message.contains("-Wunsequenced"))
    return {Reference::Status::Undefined,
            ("undefined behaviour: " + Message.split(" [").first).str()};
  return {Reference::Status::Inexpressible,
          ("the host cannot build the file: " + Message).str()};
}

Expected<Reference> buildAndRun(const Case &C, const Prototypes &Types,
                                HostBuild Build) {
#ifndef __x86_64__
  return Reference{Reference::Status::Inexpressible, "the host is not x86-64"};
#endif
  Expected<Compilation> Built = compileOnHost(C, flagsFor(Build));
  if (!Built)
    return Built.takeError();
  return Built->succeeded() ? runOnHost(Built->Product, C.Calls, Types)
                            : readRefusal(*Built);
}

} // namespace bpfhunt
