#include "triage/export/View.h"

#include "harness/case/EarlyProducts.h"
#include "harness/case/FlagGroups.h"
#include "harness/readers/listing/Listing.h"
#include "harness/toolchain/Invocation.h"

namespace bpfhunt {

std::vector<std::string> objdumpFlagsFor(View V) {
  switch (V) {
  case View::Disassembly:
    return {"-dr", "--no-show-raw-insn"};
  case View::Encodings:
    return {"-drz"};
  case View::Symbols:
    return {"-t"};
  case View::JumpTables:
    return {"-s", "-j", ".jumptables"};
  default:
    return {};
  }
}

/// \p C with the product that \p V is made of.
static Case productFor(Case C, View V) {
  if (V == View::IR && C.Pipeline.back().Program == Tool::Clang)
    emitIR(C.Pipeline.back());
  return V == View::Assembly ? stopAtAssembly(C) : C;
}

/// lit would substitute what follows a percent sign.
static std::string litWords(ArrayRef<std::string> Words) {
  std::string Text;
  for (char Character : joinWords(Words))
    Text.append(Character == '%' ? 2 : 1, Character);
  return Text;
}

std::string litCommandOf(const Case &C, StringRef Output, StringRef File) {
  std::vector<std::string> Stages;
  for (const Command &Stage : C.Pipeline) {
    bool IsClang = Stage.Program == Tool::Clang;
    ArrayRef<std::string> Flags = Stage.Flags;
    std::string Line = !IsClang       ? nameOf(Stage.Program).str()
                       : isCc1(Stage) ? "%clang_cc1"
                                      : "%clang";
    if (Flags = Flags.drop_front(IsClang && isCc1(Stage)); !Flags.empty())
      Line += " " + litWords(Flags);
    // Only the name of a file tells clang its language, and llc machine IR.
    bool NamesFile = IsClang || C.Lang == Language::MIR;
    if (Stages.empty() && !File.empty())
      Line += (NamesFile ? " " : " < ") + File.str();
    else if (IsClang)
      Line += " -x ir -";
    if (&Stage == &C.Pipeline.back() && !Output.empty())
      Line += " -o " + Output.str();
    else if (NamesFile)
      Line += " -o -";
    Stages.push_back(Line);
  }
  return llvm::join(Stages, " | ");
}

std::vector<std::string> runLinesOf(const Case &Given, View V,
                                    StringRef Feeder) {
  Case C = productFor(Given, V);
  auto Compile = [&](const Case &Part, StringRef Output = "") {
    return Feeder.empty()
               ? litCommandOf(Part, Output)
               : Feeder.str() + " | " + litCommandOf(Part, Output, "");
  };
  if (V == View::Types)
    return {Compile(C, "%t.o"), "llvm-objcopy --dump-section=.BTF=%t.btf %t.o",
            "%python %p/print_btf.py %t.btf | FileCheck %s"};
  if (V == View::Diagnostics) {
    Case Before = C;
    Before.Pipeline.pop_back();
    C.Pipeline = {C.Pipeline.back()};
    return {(Before.Pipeline.empty() ? "not " + litCommandOf(C, "/dev/null")
                                     : Compile(Before) + " | not " +
                                           litCommandOf(C, "/dev/null", "")) +
            " 2>&1 | FileCheck %s"};
  }
  std::vector<std::string> Flags = objdumpFlagsFor(V);
  return {Compile(C) +
          (Flags.empty() ? "" : " | llvm-objdump " + joinWords(Flags) + " -") +
          " | FileCheck %s"};
}

Viewer::Viewer(const ReleaseMatrix &Matrix) {
  for (const std::unique_ptr<Judge> &J : Matrix.judges())
    if (!pathOf(J->toolchain(), Tool::Objdump).empty())
      Dumper = J.get();
}

Expected<std::string> Viewer::outputOf(Judge &J, const Case &C, View V,
                                       const Limits &Limit) const {
  if (llvm::errorToBool(checkTools(J.toolchain(), C)))
    return "";
  Expected<Compilation> Built = J.compiler().compile(productFor(C, V), Limit);
  if (!Built)
    return Built.takeError();
  if (V == View::Diagnostics)
    return Built->Process.End == Ending::Exited && !Built->succeeded()
               ? Built->Process.Stderr
               : "";
  if (!Built->succeeded())
    return "";
  if (V == View::Types) {
    auto Object = llvm::expectedToOptional(BpfObject::parse(Built->Product));
    auto Types = Object ? llvm::expectedToOptional(btf::Btf::read(**Object))
                        : std::nullopt;
    return Types ? listBtfTypes(*Types) : "";
  }
  std::vector<std::string> Flags = objdumpFlagsFor(V);
  if (Flags.empty())
    return Built->Product;
  if (!Dumper)
    return "";
  Expected<Compilation> Dump = Dumper->compiler().compile(
      {Language::Assembly, Built->Product, {{Tool::Objdump, Flags}}});
  if (!Dump)
    return Dump.takeError();
  return Dump->succeeded() ? Dump->Product : "";
}

} // namespace bpfhunt
