#include "triage/export/Lower.h"
#include "harness/case/FlagGroups.h"
#include "harness/readers/ir/Outline.h"
#include "harness/toolchain/Invocation.h"
#include "triage/bisect/Stages.h"

namespace bpfhunt {

static std::string tripleOf(const Case &C) {
  return C.options().IsBigEndian ? "-mtriple=bpfeb" : "-mtriple=bpfel";
}

/// The llc command that does the code generator's part of a clang command.
static Command llcFor(const Case &C) {
  Command Llc{Tool::Llc, {tripleOf(C)}};
  for (FlagGroup Group : groupFlags(C.Pipeline.back().Flags)) {
    Flag F(Group);
    if (F.Sets == Setting::Cpu)
      Llc.Flags.push_back("-mcpu=" + F.Value.str());
    else if (F.Sets == Setting::Features)
      Llc.Flags.push_back("-mattr=" + F.Value.str());
    else if (Group.front() == "-mllvm" ||
             (F.Sets == Setting::Level &&
              llvm::is_contained({"0", "1", "3"}, F.Value)))
      Llc.Flags.push_back(Group.back());
    else if (F.Name == "ffunction-sections" || F.Name == "fdata-sections")
      Llc.Flags.push_back("-" + F.Name.drop_front().str());
  }
  Llc.Flags.push_back("-filetype=obj");
  return Llc;
}

/// Without what names this machine or this compiler.
static std::string portable(StringRef Source) {
  ir::Outline Module(Source);
  for (ir::Item &I : Module.Items) {
    StringRef Text = I.Text;
    if (Text.starts_with(";") || Text.starts_with("source_filename") ||
        Text.starts_with("!llvm.ident") || Text.starts_with("target "))
      I.Text.clear();
    else if (Text.contains("!DIFile("))
      // BTF quotes the source's lines if it finds the file.
      I.Text = I.Name + R"( = !DIFile(filename: "test.c", directory: "/"))";
  }
  return Module.print();
}

/// The front end keeps each variable in memory, which triples its code. Empty
/// if they cannot be taken out.
static Expected<std::string> inRegisters(Compiler &Compile, const Case &Form) {
  Case Promoting{
      Language::IR,
      Form.Source,
      {{Tool::Opt, {Form.Pipeline[0].Flags[0], "-passes=sroa", "-S"}}}};
  // Where there is no opt, the builtin one is tried on the toolchain's dialect.
  std::unique_ptr<Compiler> Builtin;
  if (llvm::errorToBool(checkTools(Compile.toolchain(), Promoting))) {
    std::optional<Toolchain> T =
        llvm::expectedToOptional(findToolchain("builtin"));
    if (!T)
      return "";
    if (Error E = createFastCompiler(*T).moveInto(Builtin))
      return E;
  }
  Expected<Compilation> IR = (Builtin ? *Builtin : Compile).compile(Promoting);
  if (!IR)
    return IR.takeError();
  return IR->succeeded() ? portable(IR->Product) : "";
}

Expected<std::vector<Case>> lowerCase(Compiler &Compile, const Case &C) {
  if (C.Pipeline.front().Program != Tool::Clang || C.Pipeline.size() > 1)
    return std::vector<Case>();
  std::vector<Case> Forms;
  if (C.Lang == Language::IR) {
    Forms.push_back(C);
    Forms.back().Pipeline = {llcFor(C)};
  }
  for (Stage Last : {Stage::Optimizer, Stage::FrontEnd}) {
    std::optional<Case> Start = stopAfter(C, Last);
    if (!Start)
      continue;
    if (C.Lang == Language::C)
      Start = withValueNames(*Start);
    Expected<Compilation> IR = Compile.compile(*Start);
    if (!IR)
      return IR.takeError();
    if (!IR->succeeded())
      continue;
    Case Form{Language::IR, portable(IR->Product), {llcFor(C)}, C.Calls};
    Form.Inputs = C.Inputs;
    Form.Oracles = C.Oracles;
    Form.MustLoad = C.MustLoad;
    std::string Shorter;
    if (Last == Stage::FrontEnd) {
      Form.Pipeline.insert(
          Form.Pipeline.begin(),
          {Tool::Opt, {tripleOf(C), "-O" + C.options().Level}});
      if (Error E = inRegisters(Compile, Form).moveInto(Shorter))
        return E;
    }
    for (const std::string &Source : {Shorter, Form.Source}) {
      if (Source.empty())
        continue;
      Forms.push_back(Form.withSource(Source));
      // Unlike clang, llc makes position-independent code unless it is told not
      // to.
      Forms.push_back(Form.withSource(Source));
      addLlvmOption(Forms.back().Pipeline.back(), "-relocation-model=static");
    }
  }
  return Forms;
}

Case withoutDriver(Case C) {
  std::vector<std::string> Flags{"-cc1", "-triple",
                                 C.options().IsBigEndian ? "bpfeb" : "bpfel"};
  for (FlagGroup Group : groupFlags(C.Pipeline[0].Flags)) {
    Flag F(Group);
    if (F.Sets == Setting::Cpu)
      llvm::append_values(Flags, "-target-cpu", F.Value.str());
    else if (F.Sets == Setting::DebugInfo)
      llvm::append_values(
          Flags,
          F.Name == "gline-tables-only" ? "-debug-info-kind=line-tables-only"
                                        : "-debug-info-kind=limited",
          // Without a version, some releases describe no extern function.
          F.Name.starts_with("gdwarf-")
              ? "-dwarf-version=" + F.Name.rsplit('-').second.str()
              : "-dwarf-version=5");
    else if (F.Sets != Setting::Target && F.Sets != Setting::Product)
      llvm::copy_if(Group, std::back_inserter(Flags),
                    [](StringRef Word) { return Word != "-Xclang"; });
  }
  Flags.push_back("-emit-obj");
  C.Pipeline[0].Flags = std::move(Flags);
  return C;
}

} // namespace bpfhunt
