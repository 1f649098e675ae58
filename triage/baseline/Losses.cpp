#include "triage/baseline/Losses.h"

#include "harness/readers/btf/Access.h"
#include "harness/readers/log/Signatures.h"
#include "harness/support/Text.h"
#include "harness/toolchain/Invocation.h"
#include "triage/baseline/LoadComparison.h"
#include "triage/baseline/SameOutput.h"
#include "triage/bisect/Stages.h"

#include "llvm/BinaryFormat/ELF.h"

namespace bpfhunt {

/// What an object holds: for each kind of finding and sort of thing, the names.
using Inventory =
    std::map<std::pair<FindingKind, std::string>, std::set<std::string>>;

static void listTypes(const btf::Btf &Types, Inventory &All) {
  using btf::TypeKind;
  for (const btf::Type &T : Types.Types) {
    // A FWD stands for a record that is left out, and a release may choose
    // between the two kinds of enum.
    StringRef Kind = nameOf(T.isEnum() ? TypeKind::Enum : T.Kind);
    // Releases spell the names of integers differently.
    if (!T.Name.empty() && T.Kind != TypeKind::Forward &&
        T.Kind != TypeKind::Int)
      All[{FindingKind::Btf, ("a " + Kind + " record").str()}].insert(
          T.Name.str());
  }
  for (const btf::LineRecord &Line : Types.Lines)
    All[{FindingKind::Btf, "the line table of a section"}].insert(
        Line.At.SectionName.str());
  for (const btf::CoreRecord &R : Types.Relocations)
    All[{FindingKind::Core, "a CO-RE relocation"}].insert(formatv(
        "{0} of '{1}' ({2})", nameOf(R.Kind), Types[R.Root].Name, R.Access));
}

static Inventory inventoryOf(Artifacts &Made) {
  Inventory All;
  if (!Made.object())
    return All;
  for (const Symbol &S : Made.object()->symbols())
    if (S.Binding != llvm::ELF::STB_LOCAL && !S.Undefined)
      All[{FindingKind::Object,
           S.Type == llvm::ELF::STT_FUNC ? "a function" : "a variable"}]
          .insert(S.Name.str());
  if (Made.dwarf())
    All[{FindingKind::Btf, "the debug info"}] = {"DWARF that can be read"};
  if (Made.btf())
    listTypes(*Made.btf(), All);
  return All;
}

/// What only has another name now is not lost.
static Inventory lostBetween(Artifacts &Before, Artifacts &After) {
  Inventory Lost, Kept = inventoryOf(After);
  for (const auto &[Sort, Names] : inventoryOf(Before))
    if (Names.size() > Kept[Sort].size())
      for (const std::string &Name : Names)
        if (!Kept[Sort].count(Name))
          Lost[Sort].insert(Name);
  return Lost;
}

/// An optimizer may rightly delete code that another one keeps, and with it
/// relocations and types. Unless the two leave the same IR, a loss has to show
/// without their optional passes too.
static void excuseOptimizer(Artifacts &Before, Artifacts &After,
                            Inventory &Lost) {
  std::optional<Case> Optimized = stopAfter(After.Input, Stage::Optimizer);
  if (!Optimized ||
      isSameProduct(Before.variant(*Optimized), After.variant(*Optimized)))
    return;
  Case Plain = After.Input;
  for (Command &Step : Plain.Pipeline)
    addLlvmOption(Step, "-opt-bisect-limit=0");
  Artifacts &PlainAfter = After.variant(Plain);
  Inventory Still = PlainAfter.object()
                        ? lostBetween(Before.variant(Plain), PlainAfter)
                        : Inventory();
  for (auto &[Sort, Names] : Lost)
    std::erase_if(Names, [&, &Kept = Still[Sort]](const std::string &Name) {
      return !Kept.count(Name);
    });
}

/// The finding that a refusal is, if it is not excused.
static std::optional<Finding> refusalIn(const Verdict &V) {
  CrashLog Log = readCrashLog(V.Output);
  StringRef Message = Log.Error.empty() ? Log.Fatal : Log.Error;
  // What else is unsupported is about the limits that a compile runs under.
  if (Message.empty() && V.Refusal == Outcome::Invalid &&
      V.Oracles.front().hasGap())
    Message = V.Reason;
  if (!V.Refusal || V.compileFailure() || Message.empty())
    return std::nullopt;
  Finding F = fatalFinding(Message);
  F.Detail = "the baseline compiles it, and this build refuses it: " +
             oneLine(Message);
  F.IsLoss = true;
  return F;
}

OracleResult findLosses(Artifacts &Before, Artifacts &After,
                        const Verdict &Now) {
  OracleResult Result;
  if (!After.compilation().succeeded()) {
    if (std::optional<Finding> F = refusalIn(Now))
      Result.add(std::move(*F));
    return Result;
  }
  Inventory Lost = After.object() ? lostBetween(Before, After) : Inventory();
  // An attribute may ask for less to be emitted, and a compiler that is older
  // than the attribute only warns of it.
  if (!Lost.empty() && Before.ignoresAttribute() && !After.ignoresAttribute())
    return OracleResult::notApplicable(
        "the baseline ignores an attribute of the case");
  if (!Lost.empty())
    excuseOptimizer(Before, After, Lost);
  for (const auto &[Sort, Names] : Lost)
    if (!Names.empty())
      Result.add({.Kind = Sort.first,
                  .Rule = Sort.second + " that the baseline has is lost",
                  .Detail = oneLine(llvm::join(Names, ", ")) +
                            ": in the baseline's object, and not in this one",
                  .Places = Names,
                  .IsLoss = true});
  return Result;
}

Expected<bool> stillLacks(Judge &J, const Case &C, const Finding &F,
                          const Verdict &Now) {
  if (F.Kind == FindingKind::Fatal) {
    std::optional<Finding> Refusal = refusalIn(Now);
    return Refusal && Refusal->Rule == F.Rule;
  }
  if (F.Kind == FindingKind::Load) {
    Expected<Verdict> V = J.judge(standingAlone(C, F), {.Only = F.Kind});
    return V ? Expected<bool>(V->find(F.Kind) != nullptr) : V.takeError();
  }
  Artifacts Made(C, J.compiler());
  std::set<std::string> Lacking = F.Places;
  for (const auto &[Sort, Names] : inventoryOf(Made))
    for (const std::string &Name : Names)
      if (Sort.first == F.Kind)
        Lacking.erase(Name);
  if (Error E = Made.takeError())
    return E;
  return Made.object() && !Lacking.empty();
}

} // namespace bpfhunt
