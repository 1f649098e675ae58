// Checks on instructions, for wrong code and for a malformed object.

#include "harness/oracles/Expectation.h"
#include "harness/oracles/object/ObjectRules.h"
#include "harness/readers/listing/Listing.h"
#include "triage/blame/Marks.h"
#include "triage/blame/Unwritten.h"
#include "triage/export/AssemblyTest.h"
#include "triage/export/Drafts.h"
#include "triage/export/Patterns.h"

#include "llvm/ADT/StringExtras.h"

namespace bpfhunt {

namespace {
class CodeDrafter {
public:
  CodeDrafter(Artifacts &Made, const Finding &F)
      : Made(Made), Object(*Made.object()), Text(Made.code()), F(F) {}

  std::vector<Draft> draftAll();

private:
  const CodeFunction &functionAt(CodeSpot At) const;
  const Instruction &instructionAt(CodeSpot At) const {
    return Text.Sections[At.Section].Slots[At.Offset / SlotBytes];
  }
  std::string patternAt(CodeSpot At, bool KeepsRegisters = false) const;
  /// Adds a draft with \p Checks, under the label of the function at \p At.
  Draft &add(CodeSpot At, std::vector<std::string> Checks);

  void askForTables();
  void askForPatch();
  void askForWrite(const UnwrittenRead &Read);
  void askForResult(const WantedResult &Result);
  void askForExit();
  void askForPadding();
  void forbid(CodeSpot At);

  Artifacts &Made;
  const BpfObject &Object;
  const Code &Text;
  const Finding &F;
  std::vector<Draft> All;
};
} // namespace

const CodeFunction &CodeDrafter::functionAt(CodeSpot At) const {
  const CodeFunction *Nearest = &Text.Functions.front();
  for (const CodeFunction &Each : Text.Functions)
    if (Each.SectionIndex == At.Section &&
        Each.Begin <= At.Offset / SlotBytes &&
        (Nearest->SectionIndex != At.Section ||
         Nearest->Begin > At.Offset / SlotBytes || Each.Begin > Nearest->Begin))
      Nearest = &Each;
  return *Nearest;
}

/// The assembly has a name where the object has a relocation.
std::string CodeDrafter::patternAt(CodeSpot At, bool KeepsRegisters) const {
  const Instruction &I = instructionAt(At);
  std::string Printed =
      printInstruction(Object.sections()[At.Section].Data.substr(At.Offset),
                       Object.isLittleEndian());
  const Relocation *R =
      relocationAt(Object, functionAt(At), At.Offset / SlotBytes);
  StringRef Name = R ? Object.symbols()[R->Symbol].Name : "";
  if (I.isCall() && !I.usesSrc() && I.Src == bpf::LocalCall)
    return StringRef("call " + literalPattern(Name)).rtrim().str();
  if (I.isWide() && R)
    return "= " + (Name.empty() ? "{{.*}}" : literalPattern(Name)) + " ll";
  return instructionPattern(Printed, KeepsRegisters);
}

Draft &CodeDrafter::add(CodeSpot At, std::vector<std::string> Checks) {
  Checks.insert(Checks.begin(),
                "CHECK-LABEL: " + literalPattern(functionAt(At).Name) + ":");
  return All.emplace_back(View::Assembly, std::move(Checks));
}

void CodeDrafter::askForTables() {
  const Section *Tables = Object.findSection(".jumptables");
  StringRef Right = StringRef(F.Mend.Mended)
                        .substr(Tables->Data.data() - Object.bytes().data(),
                                Tables->Data.size());
  std::vector<std::string> Bytes;
  for (const char &Byte : Right)
    Bytes.push_back(llvm::toHex(StringRef(&Byte, 1), /*LowerCase=*/true));
  All.push_back({.Reads = View::JumpTables,
                 .Checks = checksOnRows(Bytes, 0),
                 .Remark = "Each entry of a jump table should be the offset of "
                           "the first instruction of its block."});
}

void CodeDrafter::askForPatch() {
  for (auto [At, Bytes] : patchedInstructions(Object, F.Mend)) {
    Instruction Right =
        decodeInstruction(Bytes.data(), Object.isLittleEndian());
    // LLVM selects the atomics that fetch from v3 on.
    unsigned Cpu = Right.kind() == bpf::Stx ? 3 : Right.leastCpu();
    if (!Made.Options.Cpu || Cpu <= Made.Options.Cpu)
      add(At, {"CHECK: " + instructionPattern(printInstruction(
                               Bytes, Object.isLittleEndian()))})
          .Remark = formatv(
          "In place of `{0}`, there should be `{1}`.",
          printInstruction(Object.sections()[At.Section].Data.substr(At.Offset),
                           Object.isLittleEndian()),
          printInstruction(Bytes, Object.isLittleEndian()));
    // Other instructions can compare, but none can stand in for an atomic one.
    else if (Right.kind() == bpf::Stx)
      All.emplace_back(expectDiagnostic()).Remark =
          "This CPU has no instruction for that, so the compiler should report "
          "an error.";
    forbid(At);
  }
}

void CodeDrafter::askForWrite(const UnwrittenRead &Read) {
  std::vector<std::string> Checks;
  if (Read.Call)
    Checks.push_back("CHECK: " + patternAt(*Read.Call));
  const Instruction &I = instructionAt(Read.At);
  Checks.push_back(
      Read.Register
          ? "CHECK: {{[rw]}}" + std::to_string(*Read.Register) + " = "
          : formatv("CHECK: *(u{0} *)(r10 - {1}) =", I.accessBytes() * 8,
                    -I.Offset)
                .str());
  Checks.back() = StringRef(Checks.back()).rtrim();
  Checks.push_back("CHECK: " + patternAt(Read.At, Read.Register.has_value()));
  add(Read.At, Checks);
}

/// A function that returns a wrong constant has to return the right one.
void CodeDrafter::askForResult(const WantedResult &Result) {
  std::optional<CodeSpot> Writer = findResultWriter(Text, *F.At);
  if (!Writer || Text.blocksOf(functionAt(*Writer)).size() > 1)
    return;
  const Instruction &I = instructionAt(*Writer);
  if (!I.isAlu() || I.operation() != bpf::Mov || I.usesSrc() ||
      uint32_t(I.Imm) != uint32_t(Result.Found) || Result.Right >> 32)
    return;
  add(*Writer, {formatv("CHECK: {0}0 = {1}", I.kind() == bpf::Alu32 ? 'w' : 'r',
                        int32_t(Result.Right)),
                "CHECK-NEXT: exit"});
}

void CodeDrafter::askForExit() {
  const CodeFunction &Home = functionAt(*F.At);
  if (Home.Begin < Home.End && instructionAt(*F.At).isCall())
    add(*F.At,
        {"CHECK: " + patternAt(*F.At), "CHECK: exit", "CHECK: .Lfunc_end"});
  add(*F.At, {"CHECK: {{(exit|gotol? [^ ]+)[[:space:]]+(\\.Ltmp[0-9]+:[[:space:"
              "]]+)?}}.Lfunc_end"});
}

void CodeDrafter::askForPadding() {
  const CodeFunction &After = functionAt(*F.At);
  const CodeFunction &Before =
      functionAt({F.At->Section, F.At->Offset - SlotBytes});
  std::vector<std::string> Checks =
      checksOnPadding(Before.End * SlotBytes, F.At->Offset);
  Checks.insert(Checks.begin(),
                "CHECK-LABEL: <" + literalPattern(Before.Name) + ">:");
  Checks.push_back("CHECK-LABEL: <" + literalPattern(After.Name) + ">:");
  All.push_back({View::Encodings, Checks});
}

void CodeDrafter::forbid(CodeSpot At) {
  const Instruction &I = instructionAt(At);
  std::string Pattern =
      std::max(I.Dst, I.Src) > bpf::FramePointer ? "r11" : patternAt(At);
  Draft &D = add(At, {"CHECK-NOT: " + Pattern, "CHECK: .Lfunc_end"});
  // A call that the source does not make is simply not to be there.
  D.OnlyForbids = F.Kind == FindingKind::WrongCode;
  Draft InObject{View::Disassembly,
                 {"CHECK-LABEL: <" + literalPattern(functionAt(At).Name) + ">:",
                  "CHECK-NOT: <unknown>"}};
  // An offset that wraps is still whole in the assembly.
  if (I.kind() >= bpf::Ldx && I.kind() <= bpf::Stx && I.Offset > 0 &&
      (I.kind() == bpf::Ldx ? I.Src : I.Dst) == bpf::FramePointer)
    InObject.Checks.back() = "CHECK-NOT: (r10 +";
  InObject.Checks.push_back("CHECK: exit");
  InObject.OnlyForbids = D.OnlyForbids;
  All.push_back(InObject);
}

std::vector<Draft> CodeDrafter::draftAll() {
  if (demands(F, Demand::SymbolIsDefined))
    return {{View::Symbols,
             {"CHECK-LABEL: SYMBOL TABLE:",
              "CHECK-NOT: *UND* {{.*}} " + literalPattern(F.Symbols[0])}}};
  if (demands(F, Demand::SymbolIsLocal))
    return {{View::Symbols,
             {"CHECK: {{^[0-9a-f]+}} l {{.*}} " + literalPattern(F.Symbols[0]) +
              "{{$}}"}}};
  if (Text.Functions.empty())
    return {};
  if (F.Mend.IsInData)
    askForTables();
  else
    askForPatch();
  if (std::optional<UnwrittenRead> Read = findUnwrittenRead(Text, F))
    askForWrite(*Read);
  if (!F.At)
    return All;
  if (const WantedResult *Result = wantedBy<WantedResult>(F))
    askForResult(*Result);
  else if (demands(F, Demand::EndsInExit))
    askForExit();
  else if (demands(F, Demand::NoOpsBefore))
    askForPadding();
  else if (demands(F, Demand::NoSuchInstruction))
    forbid(*F.At);
  return All;
}

std::vector<Draft> draftsForCode(Artifacts &Made, const Finding &F) {
  return Made.object() ? CodeDrafter(Made, F).draftAll() : std::vector<Draft>();
}

} // namespace bpfhunt
