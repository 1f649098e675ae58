#include "triage/export/PassTest.h"

#include "harness/readers/ir/Outline.h"
#include "triage/blame/Passes.h"
#include "triage/export/Patterns.h"

namespace bpfhunt {

/// A value without a name gets another number when one before it goes.
static std::string patternOf(StringRef Instruction) {
  return ir::replaceTokens(
      literalPattern(Instruction.split(", !").first.split(" #").first),
      [](StringRef Token) {
        return Token.size() > 1 && Token[0] == '%' && llvm::isDigit(Token[1])
                   ? "%[[#]]"
                   : "";
      });
}

/// A check for each instruction of \p Before that \p After lacks.
static std::vector<std::string> checksOnLost(StringRef Before,
                                             StringRef After) {
  std::multiset<std::string> Kept;
  for (const ir::Item &Function : ir::Outline(After).Items)
    for (const ir::Block &B : Function.Blocks)
      for (StringRef Instruction : B.Instructions)
        Kept.insert(Function.Name + patternOf(Instruction));
  std::vector<std::string> Checks;
  for (const ir::Item &Function : ir::Outline(Before).Items) {
    bool HasLabel = false;
    for (const ir::Block &B : Function.Blocks)
      for (StringRef Instruction : B.Instructions) {
        std::string Pattern = patternOf(Instruction);
        if (Kept.extract(Function.Name + Pattern))
          continue;
        if (!std::exchange(HasLabel, true))
          Checks.push_back("CHECK-LABEL: define {{.*}}" +
                           literalPattern(Function.Name) + "(");
        Checks.push_back("CHECK: " + Pattern);
      }
  }
  return Checks;
}

Expected<std::optional<TestParts>> testOfIRPass(Bench &On, const Case &Form,
                                                const Finding &F) {
  if (F.Kind != FindingKind::WrongCode || !F.Blamed ||
      F.Blamed->Pass != BackendIRPass || Form.Pipeline[0].Program != Tool::Llc)
    return std::nullopt;
  Artifacts Made(Form, On.Bad.compiler());
  bool MustLower = !Made.ir() || Made.ir()->hasIntrinsic("llvm.bpf") ||
                   Made.ir()->Uses.hasAny(ir::AddressSpace);
  if (Error E = Made.takeError())
    return E;
  if (MustLower)
    return std::nullopt;

  Case Printed = Form;
  Printed.Pipeline = {
      {Tool::Opt,
       {Form.options().IsBigEndian ? "-mtriple=bpfeb" : "-mtriple=bpfel",
        "-S"}}};
  Case Alone = Printed;
  Alone.Pipeline[0].Flags.push_back("--bpf-check-and-opt-ir");
  std::string Before, After;
  for (auto [C, Output] : {std::pair(&Printed, &Before), {&Alone, &After}})
    if (Error E = On.Views.outputOf(On.Bad, *C, View::IR).moveInto(*Output))
      return E;
  std::vector<std::string> Checks = checksOnLost(Before, After);
  if (After.empty() || !satisfies(Checks, Before) || satisfies(Checks, After))
    return std::nullopt;

  std::vector<Judge *> Passing;
  for (Judge *J : On.Good) {
    if (Error E = On.Views.outputOf(*J, Alone, View::IR).moveInto(After))
      return E;
    if (satisfies(Checks, After))
      Passing.push_back(J);
  }
  // A later release may have mended the rewrite, and not taken it out.
  if (Passing.empty() && llvm::any_of(On.Good, [&](Judge *J) {
        return J->toolchain().Release > On.Bad.toolchain().Release;
      }))
    return std::nullopt;
  On.Good = Passing;
  return TestParts{.Commands = runLinesOf(Alone, View::IR),
                   .Input = Alone,
                   .Checks = Checks,
                   .Note = "What the pass puts in the place of the checked "
                           "instructions does not mean the same."};
}

} // namespace bpfhunt
