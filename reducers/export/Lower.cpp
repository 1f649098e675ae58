#include "reducers/export/Lower.h"
#include "harness/case/FlagGroups.h"
#include "reducers/bisect/Stages.h"
#include "reducers/ir/Outline.h"

namespace bpfhunt {

static std::string tripleOf(const Case &C) {
  return StringRef(printPipeline(C.Pipeline)).contains("bpfeb")
             ? "-mtriple=bpfeb"
             : "-mtriple=bpfel";
}

/// The llc command that does the code generator's part of a clang command.
static Command llcFor(const Case &C) {
  Command Llc{Tool::Llc, {tripleOf(C)}};
  for (FlagGroup Group : groupFlags(C.Pipeline.back().Flags)) {
    StringRef Flag = Group.front();
    if (Flag.starts_with("-mcpu=") || Flag == "-mllvm" ||
        llvm::is_contained({"-O0", "-O1", "-O3"}, Flag))
      Llc.Flags.push_back(Group.back());
    else if (llvm::is_contained(Group, "-target-cpu"))
      Llc.Flags.push_back("-mcpu=" + Group.back());
    else if (llvm::is_contained(Group, "-target-feature"))
      Llc.Flags.push_back("-mattr=" + Group.back());
    else if (Flag == "-ffunction-sections" || Flag == "-fdata-sections")
      Llc.Flags.push_back("-" + Flag.substr(2).str());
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
      I.Text = I.Name + R"( = !DIFile(filename: "test.c", directory: "/none"))";
  }
  return Module.print();
}

Expected<std::vector<Case>> lowerCase(Compiler &Compile, const Case &C) {
  if (C.Pipeline.front().Program != Tool::Clang || C.Pipeline.size() > 1)
    return std::vector<Case>();
  std::vector<Case> Forms;
  for (Stage Last : {Stage::Optimizer, Stage::FrontEnd}) {
    std::optional<Case> Start = stopAfter(C, Last);
    if (!Start)
      continue;
    Expected<Compilation> IR = Compile.compile(*Start);
    if (!IR)
      return IR.takeError();
    if (!IR->succeeded())
      continue;
    Case Form{Language::IR, portable(IR->Product), {llcFor(C)}, C.Calls};
    if (Last == Stage::FrontEnd)
      Form.Pipeline.insert(
          Form.Pipeline.begin(),
          {Tool::Opt,
           {tripleOf(C), "-passes=default<O" +
                             C.flagValue("-O").value_or("0").str() + ">"}});
    Forms.push_back(std::move(Form));
  }
  return Forms;
}

Case toAssembly(Case C) {
  Command &Last = C.Pipeline.back();
  llvm::erase(Last.Flags, "-filetype=obj");
  llvm::replace(Last.Flags, std::string("-c"), std::string("-S"));
  llvm::replace(Last.Flags, std::string("-emit-obj"), std::string("-S"));
  return C;
}

} // namespace bpfhunt
