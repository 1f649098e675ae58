#include "harness/toolchain/Invocation.h"
#include "harness/case/FlagPolicy.h"
#include "harness/readers/ir/Outline.h"
#include "harness/support/Files.h"
#include "harness/support/Text.h"
#include "harness/toolchain/process/Confinement.h"

#include "llvm/ADT/StringExtras.h"

namespace bpfhunt {

/// The clang flags that do the work of an llc or opt command, if there are any.
static std::optional<std::vector<std::string>>
asClangFlags(const Command &Stage) {
  bool IsLlc = Stage.Program == Tool::Llc;
  std::vector<std::string> Flags{
      "--target=bpfel", IsLlc ? "-O2" : "-O0",
      CompileOptions(Stage).Makes == Product::Assembly ? "-S" : "-c"};
  // For BPF, llc makes position-independent code by default, and clang does
  // not.
  if (IsLlc)
    llvm::append_values(Flags, "-Xclang", "-disable-llvm-passes", "-Xclang",
                        "-mrelocation-model", "-Xclang", "pic");
  else
    Flags.push_back("-emit-llvm");
  for (StringRef Flag : Stage.Flags) {
    if (!Flag.starts_with("-"))
      return std::nullopt;
    auto [Name, Value] = Flag.ltrim('-').split('=');
    if (Name == "mtriple" || Name == "march") {
      Flags[0] = ("--target=" + Value).str();
    } else if (Name.starts_with("O")) {
      Flags[1] = ("-" + Name + Value).str();
    } else if (Name == "passes" && Value.consume_front("default<")) {
      Flags[1] = ("-" + Value.rtrim('>')).str();
    } else if (Name == "mcpu") {
      Flags.push_back(("-mcpu=" + Value).str());
    } else if (Name == "relocation-model") {
      llvm::append_values(Flags, "-Xclang", "-mrelocation-model", "-Xclang",
                          Value.str());
    } else if (Name == "mattr") {
      for (StringRef Feature : llvm::split(Value, ','))
        llvm::append_values(Flags, "-Xclang", "-target-feature", "-Xclang",
                            Feature.str());
    } else if (Name == "passes" || Name == "run-pass") {
      return std::nullopt;
    } else if (Name != "filetype" && Name != "S") {
      llvm::append_values(Flags, "-mllvm", Flag.str());
    }
  }
  return Flags;
}

static bool namesTarget(StringRef IR) {
  return llvm::any_of(splitLines(IR), [](StringRef Line) {
    std::vector<StringRef> Tokens = ir::tokensOf(Line);
    return Tokens.size() > 1 && Tokens[0] == "target" && Tokens[1] == "triple";
  });
}

static std::string outputName(const Case &C, size_t Index) {
  if (Index + 1 == C.Pipeline.size())
    return "out";
  // The next tool tells its input's language by the name.
  bool WritesMir = C.Pipeline[Index].Program == Tool::Llc;
  return ("stage" + Twine(Index) + (WritesMir ? ".mir" : ".ll")).str();
}

std::string pathOf(const Toolchain &T, Tool Program) {
  return Program == Tool::ObjectLinker ? resourcePath(nameOf(Program))
                                       : T.program(nameOf(Program));
}

/// For the tools that no RUN line names, whose flags are therefore ours.
static Expected<Invocation> planOwnTool(const Toolchain &T,
                                        const Command &Stage, StringRef Input) {
  Invocation Step{{pathOf(T, Stage.Program), Input.str()},
                  "out",
                  /*IsDriver=*/false,
                  Stage.Program};
  if (Step.Arguments[0].empty())
    return makeError("there is no " + nameOf(Stage.Program) + " beside " +
                     T.Clang);
  llvm::append_range(Step.Arguments, Stage.Flags);
  if (Stage.Program != Tool::Objdump)
    llvm::append_values(Step.Arguments, "-o", Step.Output);
  return Step;
}

bool isConfined(const Toolchain &T) { return !T.IsScript && canConfine(); }

Expected<std::vector<Invocation>>
planInvocations(const Toolchain &T, const Case &C, StringRef Input) {
  std::vector<Invocation> Plan;
  for (const Command &Stage : C.Pipeline) {
    if (Stage.Program > Tool::Opt) {
      if (Error E = planOwnTool(T, Stage, Input).moveInto(Plan.emplace_back()))
        return E;
      continue;
    }
    if (Error E = isConfined(T) ? Error::success() : checkAllowList(Stage))
      return E;
    Invocation Step{{T.program(nameOf(Stage.Program))},
                    outputName(C, Plan.size())};
    std::vector<std::string> &Words = Step.Arguments;
    if (!Words[0].empty()) {
      llvm::append_range(Words, Stage.Flags);
      Step.Program = Stage.Program;
      Step.IsDriver = Stage.Program == Tool::Clang && !isCc1(Stage);
    } else if (auto Flags = asClangFlags(Stage);
               Flags && !isMachineLevel(C.Lang)) {
      Words[0] = T.Clang;
      llvm::append_range(Words, *Flags);
      Step.IsDriver = true;
    } else {
      return makeError("this case needs " + nameOf(Stage.Program) +
                       ", and there is none beside " + T.Clang);
    }

    // Left to itself, llc would compile for this machine.
    if (!Step.IsDriver && Stage.Program == Tool::Llc && Plan.empty() &&
        !CompileOptions(Stage).TargetsBpf && !namesTarget(C.Source))
      Words.push_back("-mtriple=bpfel");
    if (C.Lang == Language::C && Plan.empty() && !C.Folder.empty())
      llvm::append_values(Words, "-iquote", C.Folder);
    if (C.Lang == Language::Assembly && !C.Folder.empty())
      llvm::append_values(Words, "-I", C.Folder);
    // BTF quotes the lines of the file that debug info names.
    if (C.Lang == Language::C && Plan.empty() && !C.FileName.empty())
      Words.insert(Words.begin() + 1 + isCc1(Stage),
                   {"-fdebug-compilation-dir", absolutePath("")});
    llvm::append_values(Words, Plan.empty() ? Input.str() : Plan.back().Output,
                        "-o", Step.Output);
    Plan.push_back(std::move(Step));
  }
  return Plan;
}

Error checkTools(const Toolchain &T, const Case &C) {
  return planInvocations(T, C, "").takeError();
}

} // namespace bpfhunt
