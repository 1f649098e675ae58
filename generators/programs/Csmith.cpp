// The csmith family: programs of the real Csmith, made self-contained for BPF.
// The host's compiler is the reference for their checksum.

#include "generators/programs/ProgramFamilies.h"
#include "generators/programs/csmith/Runtime.h"
#include "harness/support/Files.h"
#include "harness/toolchain/process/Process.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Program.h"

namespace bpfhunt {

/// Csmith aborts on some seeds; the next is then tried.
constexpr unsigned MaxAttempts = 20;
constexpr unsigned MaxFunctions = 4;

/// Each is also the name of a Csmith option, except that `byte-order` stands
/// for its unions, which show that order.
constexpr Feature CsmithFeatures[] = {
    {"arrays", 70},   {"bitfields", 60}, {"byte-order", 40},
    {"divs", 60},     {"jumps", 50},     {"packed-struct", 30},
    {"pointers", 60}, {"structs", 70},   {"volatiles", 60},
};

/// BPF has no aggregate arguments or results, and no memcpy for large arrays.
constexpr StringRef FixedOptions =
    "--concise --no-argc --no-hash-value-printf --no-arg-structs "
    "--no-return-structs --no-arg-unions --no-return-unions "
    "--max-array-dim 2 --max-array-len-per-dim 4 "
    "--max-struct-fields 6 --max-block-depth 3 --max-expr-complexity 5";

static const std::string &csmithPath() {
  static const std::string Path = [] {
    auto Found = llvm::sys::findProgramByName("csmith");
    return Found ? *Found : "";
  }();
  return Path;
}

static std::string lacks(const Capabilities &) {
  return csmithPath().empty()
             ? "the program csmith on PATH (Debian's package csmith)"
             : "";
}

static std::vector<StringRef> features(const Capabilities &Supported) {
  return allFeatureNames(CsmithFeatures, {}, Supported);
}

static Expected<std::string> runCsmith(std::vector<std::string> Options,
                                       uint64_t Seed) {
  // Csmith writes a file into its working folder.
  auto Scratch = ScratchFolder::create();
  if (!Scratch)
    return Scratch.takeError();
  Options.insert(Options.begin(), csmithPath());
  llvm::append_values(Options, "--seed", "");
  for (unsigned Attempt = 0; Attempt < MaxAttempts; ++Attempt) {
    Options.back() = std::to_string(Seed + Attempt);
    Expected<ProcessResult> Run = runProcess({Options, (*Scratch)->path()});
    if (!Run)
      return Run.takeError();
    if (Run->succeeded())
      return std::move(Run->Stdout);
  }
  return makeError(
      formatv("{0} failed on {1} seeds in a row; check it with: {2}",
              csmithPath(), MaxAttempts, joinWords(Options)));
}

static Expected<Generated> generate(Choices &Source,
                                    const Capabilities &Supported) {
  Flags Compile = chooseFlags(Source, {}, Supported);
  Swarm Features(Source, CsmithFeatures, Supported);
  // The host cannot check what depends on the other byte order.
  if (Compile.BigEndian)
    Features.turnOff("byte-order");

  // Without a larger stack, only the smallest programs fit.
  bool LargeStack = Supported.has(Capability::StackSizeOption);
  std::vector<std::string> Options = splitWords(FixedOptions);
  llvm::append_values(
      Options, "--max-funcs",
      std::to_string(Source.between(1, LargeStack ? MaxFunctions : 1)));
  if (!LargeStack)
    llvm::append_values(Options, "--max-block-size", "2", "--max-block-depth",
                        "2", "--max-array-dim", "1");
  // Csmith aborts on every seed when it has nothing but plain scalars.
  if (llvm::none_of(ArrayRef<StringRef>{"arrays", "pointers", "structs"},
                    [&](StringRef Name) { return Features.on(Name); }))
    Features.require("pointers");
  for (const Feature &F : CsmithFeatures) {
    StringRef Option = F.Name == "byte-order" ? "unions" : F.Name;
    Options.push_back(((Features.on(F.Name) ? "--" : "--no-") + Option).str());
    Features.use(F.Name);
  }
  Expected<std::string> Text = runCsmith(Options, Source.below(1 << 30));
  if (!Text)
    return Text.takeError();

  Generated Result;
  Result.Input.Source = withRuntime(*Text, /*SignedDivision=*/Compile.Cpu >= 4);
  std::vector<std::string> Extra;
  if (LargeStack)
    Extra = {"-mllvm", "-bpf-stack-size=65536"};
  Result.Input.Pipeline = {Compile.clang(Extra)};
  Result.Input.Calls = {{CsmithEntry.str()}};
  Result.Features = usedFeatureNames(Features, Compile);
  return Result;
}

const Family CsmithFamily = {"csmith", /*Weight=*/1, lacks,
                             features, generate,     /*IsOpaque=*/true};

} // namespace bpfhunt
