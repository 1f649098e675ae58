#include "harness/case/EarlyProducts.h"
#include "harness/machines/assembler/Layout.h"
#include "harness/oracles/assembly/AssemblyRules.h"
#include "harness/oracles/object/ObjectRules.h"
#include "harness/readers/log/Diagnostics.h"
#include "harness/support/Text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/BinaryFormat/ELF.h"

namespace bpfhunt {

using namespace assembly;

/// Up to this release, `callx` has its register in the immediate.
static constexpr unsigned LastWithOldCallx = 18;

namespace {
class AssemblerChecker {
public:
  AssemblerChecker(Artifacts &Made, const Layout &Expected,
                   OracleResult &Result)
      : Made(Made), Expected(Expected), Result(Result),
        Diagnostics(readDiagnostics(Made.compilation().Process.Stderr)) {}

  void checkRefusal();
  void checkObject();

private:
  void report(const Statement &S, const Twine &Rule, const Twine &What,
              std::string Cause = "");
  bool isDiagnosed(const Statement &S) const;
  void reportSilence(const Statement &S);
  /// Whether \p Home has the right bytes for \p S. If not, that is reported.
  bool checkBytes(const Statement &S, const Section &Home,
                  std::optional<Value> Symbol);
  bool checkSection(const Section &Home);

  Artifacts &Made;
  const Layout &Expected;
  OracleResult &Result;
  std::vector<Diagnostic> Diagnostics;
};
} // namespace

void AssemblerChecker::report(const Statement &S, const Twine &Rule,
                              const Twine &What, std::string Cause) {
  Result.add({.Kind = FindingKind::Assembly,
              .Rule = Rule.str(),
              .Detail = formatv("line {0}: `{1}` {2}", S.Line, oneLine(S.Text),
                                What.str()),
              .Cause = std::move(Cause),
              .Line = S.Line});
}

/// The operand of \p S that takes the most work, if it has any.
static const Operand *hardestOperand(const Statement &S) {
  const Operand *Hardest = nullptr;
  for (const Operand &O : S.Operands)
    if (!Hardest || O.Kind >= Hardest->Kind)
      Hardest = &O;
  return Hardest;
}

static Operand::Sort sortOf(const Statement &S) {
  return S.Operands.empty() ? Operand::Sort::Number : hardestOperand(S)->Kind;
}

bool canAssemble(Artifacts &Made, const Form &Shape) {
  std::string Plainest = Shape.print([](StringRef Placeholder) -> std::string {
    if (Placeholder == "$off")
      return "+ 1";
    return (fieldNamed(Placeholder) ? "" : Placeholder.substr(1, 1)).str() +
           "1";
  });
  return bool(assemble(Made, Plainest + "\n").object());
}

/// No release promises symbols or arithmetic in every field, so only plain
/// numbers have to be taken.
void AssemblerChecker::checkRefusal() {
  for (const Diagnostic &D : Diagnostics) {
    auto OnLine = [&](const Statement &S) { return S.Line == D.Line; };
    auto S = llvm::find_if(Expected.Statements, OnLine);
    if (!D.IsError || llvm::count_if(Expected.Statements, OnLine) != 1 ||
        !S->Shape || S->needsDiagnostic() ||
        sortOf(*S) != Operand::Sort::Number)
      continue;
    if (canAssemble(Made, *S->Shape))
      report(*S,
             "the assembler refuses " + S->Shape->Group + " whose operands fit",
             "is refused: " + oneLine(D.Message));
    else
      Result.skip(
          {"this release cannot assemble an instruction", oneLine(S->Text)});
  }
}

bool AssemblerChecker::isDiagnosed(const Statement &S) const {
  return llvm::any_of(Diagnostics, [&](const Diagnostic &D) {
    return !D.Line || D.Line == S.Line;
  });
}

/// An assembler patches values in after layout by one routine for each sort of
/// field, whatever the instruction. Empty if \p O is not patched in, or is the
/// label of a jump.
static std::string causeOfPatching(const Statement &S, const Operand &O) {
  if (O.Kind < Operand::Sort::LateConstant ||
      (O.Into->isRelative() && O.Is.isAddress()))
    return "";
  StringRef Into =
      O.Into->isRelative() ? "the target of a jump or a call"
      : !S.Shape ? O.Into->takesAddress() ? "a word of data" : "a narrow datum"
      : O.Into->takesAddress() && S.Operands.size() == 1 ? "a wide load"
                                                         : "an immediate";
  return ("a late value is patched wrongly into " + Into).str();
}
void AssemblerChecker::reportSilence(const Statement &S) {
  const Operand *Misfit = S.misfit();
  if (!Misfit)
    return report(
        S, "no diagnostic for two registers in " + S.Shape->Group,
        "is taken, although the instruction has room for one of them");
  bool IsEarly = Misfit->Kind < Operand::Sort::LateConstant;
  report(S,
         "no diagnostic for " +
             nameOf(IsEarly ? Operand::Sort::Number : Misfit->Kind) +
             " that does not fit in " + Misfit->Into->Name,
         Misfit->Into->takesAddress() || Misfit->Is.isAbsolute()
             ? formatv("is taken, although the field holds {0} to {1}",
                       Misfit->Into->least(), Misfit->Into->most())
                   .str()
             : "is taken, although no relocation fills that field",
         causeOfPatching(S, *Misfit));
}

static std::string ruleForBytesOf(const Statement &S) {
  const Operand *O = hardestOperand(S);
  if (O && (O->Kind >= Operand::Sort::LateConstant || !S.Shape))
    return ("wrong bytes for " + nameOf(O->Kind) + " as " + O->Into->Name)
        .str();
  return ("wrong bytes for " +
          (S.Shape ? S.Shape->Group : "a string or a fill"))
      .str();
}

bool AssemblerChecker::checkBytes(const Statement &S, const Section &Home,
                                  std::optional<Value> Symbol) {
  bool LittleEndian = Made.object()->isLittleEndian();
  StringRef Found = Home.Data.substr(S.Place.Number, S.Size);
  std::string Shown =
      llvm::toHex(Found.take_front(2 * SlotBytes), /*LowerCase=*/true);
  if (S.IsPadding && Home.isCode()) {
    if (S.Place.Number % SlotBytes == 0 && !(S.NamesFill && Found == S.Bytes) &&
        !llvm::all_of(decodeInstructions(Found, LittleEndian), isNoOp))
      report(S, FaultyPadding, "gives " + Shown, FaultyPadding.str());
    return true;
  }
  const Operand *O = hardestOperand(S);
  // No loader relocates a jump, so there is no rule for what it should hold.
  if (Symbol && S.Shape && S.Shape->Fixed.branchDistance() && O->Is.isAddress())
    return true;
  if (S.Shape && S.Shape->Fixed.isCall() && S.Dst &&
      Made.release() <= LastWithOldCallx)
    return true;
  std::optional<std::string> Right = encode(S, Symbol, LittleEndian);
  if (Right && *Right == Found)
    return true;

  // A late value is patched in afterwards, and may land beside its field.
  const Statement *Blamed = &S;
  for (const Statement *Before = &S;
       sortOf(*Blamed) < Operand::Sort::LateConstant &&
       Before-- != Expected.Statements.data() &&
       Before->Place.isBeside(S.Place) &&
       S.Place.Number - Before->Place.Number < SlotBytes;)
    if (sortOf(*Before) >= Operand::Sort::LateConstant)
      Blamed = Before;
  std::string Relocated = Symbol ? " with a relocation" : "";
  report(S, ruleForBytesOf(*Blamed),
         Right    ? "should give " +
                        llvm::toHex(StringRef(*Right).take_front(2 * SlotBytes),
                                    true) +
                        ", and gives " + Shown + Relocated
         : Symbol ? "gives " + Shown + ", with a wrong relocation"
                  : "gives " + Shown + ", with no relocation",
         Blamed->Operands.empty()
             ? ""
             : causeOfPatching(*Blamed, *hardestOperand(*Blamed)));
  return false;
}

static Value valueOf(const Symbol &S, const BpfObject &Object) {
  if (S.Undefined)
    return {Value::Base::Extern, S.Name};
  return {Value::Base::Section, Object.sections()[S.SectionIndex].Name,
          int64_t(S.Value)};
}

/// It stops at the first fault, which may have moved or overwritten the rest.
bool AssemblerChecker::checkSection(const Section &Home) {
  const BpfObject &Object = *Made.object();
  std::map<uint64_t, Value> Relocated;
  for (const Relocation &R : Home.Relocations)
    Relocated[R.Offset] = valueOf(Object.symbols()[R.Symbol], Object);
  for (const Statement &S : Expected.Statements) {
    if (S.Place.Name != Home.Name || !S.Size)
      continue;
    if (S.needsDiagnostic()) {
      if (!isDiagnosed(S))
        reportSilence(S);
      // What is patched in for it may land anywhere near.
      if (sortOf(S) >= Operand::Sort::LateConstant)
        return false;
      continue;
    }
    auto Found = Relocated.find(S.Place.Number);
    if (Home.Type != llvm::ELF::SHT_NOBITS &&
        !checkBytes(S, Home,
                    Found == Relocated.end() ? std::nullopt
                                             : std::optional(Found->second)))
      return false;
  }
  return true;
}

void AssemblerChecker::checkObject() {
  const BpfObject &Object = *Made.object();
  for (auto [Name, Size] : Expected.SectionSizes) {
    const Section *Home = Object.findSection(Name);
    // The assembler adds to the sections of DWARF by itself.
    if (Name.starts_with(".debug") || (Home && !checkSection(*Home)))
      continue;
    if (uint64_t Found = Home ? Home->Size : 0; Found != Size)
      Result.add({FindingKind::Assembly, "a section has the wrong size",
                  formatv("{0} should have {1} bytes, and has {2}", Name, Size,
                          Found)});
  }
  for (const Symbol &S : Object.symbols())
    if (auto Label = Expected.Labels.find(S.Name);
        Label != Expected.Labels.end() && Result.Findings.empty())
      if (Value Found = valueOf(S, Object);
          !Found.isBeside(Label->second) ||
          Found.Number != Label->second.Number)
        Result.add({FindingKind::Assembly, "a label has the wrong place",
                    formatv("{0} should be at {1}+{2}, and is at {3}+{4}",
                            S.Name, Label->second.Name, Label->second.Number,
                            Found.Name, Found.Number)});
}

/// The case after the preprocessor, if it asks for that.
static Artifacts &preprocessed(Artifacts &Made) {
  Case Plain = Made.Input;
  replaceFlags(Plain.Pipeline[0], Setting::Language);
  if (Plain.Pipeline == Made.Input.Pipeline)
    return Made;
  const Compilation &Expanded =
      Made.variant(stopAfterPreprocessing(Made.Input)).compilation();
  return Made.variant(Plain.withSource(Expanded.Product));
}

void checkAssembler(Artifacts &Given, OracleResult &Result) {
  if (Given.Options.Makes != Product::Object ||
      Given.Options.TargetsBpf == false)
    return Result.skip(
        {.Reason = "the compile gives no BPF object", .Applies = false});
  // Such flags define symbols, or hide warnings.
  if (llvm::any_of(groupFlags(Given.Input.Pipeline[0].Flags),
                   [](FlagGroup Group) {
                     StringRef Name = Flag(Group).Name;
                     return Name.starts_with("Wa,") || Name == "Xassembler" ||
                            Name == "w";
                   }))
    return Result.skip(
        {"the reference assembler takes no flags of the assembler"});
  Artifacts &Made = preprocessed(Given);
  Expected<Layout> Reference = layOut(Made.Input.Source);
  if (!Reference)
    return Result.skip({"the reference assembler does not know a statement",
                        toString(Reference.takeError())});
  AssemblerChecker Checker(Made, *Reference, Result);
  if (Made.object())
    Checker.checkObject();
  else
    Checker.checkRefusal();
}

} // namespace bpfhunt
