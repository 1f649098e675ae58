#include "triage/rank/Reach.h"

#include "harness/artifacts/HostCompiler.h"
#include "triage/baseline/LoadComparison.h"
#include "triage/blame/Blame.h"
#include "triage/blame/Experiment.h"

#include "llvm/ADT/StringExtras.h"

namespace bpfhunt {

/// Programs have large tables, but none near these sizes.
static constexpr uint64_t AbsurdBytes = 16 << 20, AbsurdRecordBytes = 2 << 20;
static constexpr uint32_t AbsurdLine = 1000000;

static constexpr std::pair<uint64_t, StringRef> RareConstructs[] = {
    {ir::IndirectBranch, "a computed goto"},
    {ir::AsmGoto | ir::AsmCode, "inline assembly"},
    {ir::FloatingPoint, "floating point"},
    {ir::WideArithmetic, "128-bit arithmetic"},
    {ir::StackArguments, "more than five arguments"}};

namespace {
/// A flag that few builds of BPF programs have, and the case without it.
struct RareFlag {
  std::string Name;
  /// Nothing if the change would give the case's calls other results.
  std::optional<Case> Without;
};
} // namespace

/// Builds differ in these, and all of them are ordinary.
static bool isEverydayFlag(FlagGroup Group, ArrayRef<std::string> OfLanguage) {
  Flag F(Group);
  switch (F.Sets) {
  case Setting::DebugInfo:
    return !llvm::is_contained({"g1", "gmlt", "gline-tables-only"}, F.Name);
  case Setting::Features:
  case Setting::DwarfEncoding:
  case Setting::StackLimit:
    return false;
  case Setting::Other:
    // The machine verifier only makes a fault visible.
    return F.Name == "w" || F.Name.starts_with("W") || F.Name == "cc1" ||
           F.Name == "verify-machineinstrs" || isBuildSystemFlag(Group) ||
           llvm::is_contained(OfLanguage, Group.front());
  default:
    return true;
  }
}

static std::vector<RareFlag> rareFlagsOf(const Case &C) {
  std::vector<RareFlag> Rare;
  CompileOptions Options = C.options();
  if (Options.Level != "2") {
    Case Optimized = C;
    for (Command &Stage : Optimized.Pipeline)
      replaceFlags(Stage, Setting::Level, {"-O2"});
    Rare.push_back({"-O" + Options.Level, std::move(Optimized)});
  }
  if (Options.IsBigEndian) {
    RareFlag &Order = Rare.emplace_back("a big-endian target");
    if (C.Calls.empty() && C.Inputs.empty() && C.Pipeline.size() == 1 &&
        !isCc1(C.Pipeline[0]))
      replaceFlags(Order.Without.emplace(C).Pipeline[0], Setting::Target,
                   {"--target=bpfel"});
  }
  std::vector<std::string> OfLanguage = languageFlags(C);
  for (auto [Index, Stage] : llvm::enumerate(C.Pipeline))
    for (FlagGroup Group : groupFlags(Stage.Flags)) {
      if (isEverydayFlag(Group, OfLanguage))
        continue;
      Case Without = C;
      Command &Changed = Without.Pipeline[Index];
      eraseFlags(Changed, [&](FlagGroup Other) { return Other == Group; });
      if (Flag(Group).Sets == Setting::DebugInfo)
        Changed.Flags.push_back("-g");
      Rare.push_back({joinWords(Group), std::move(Without)});
    }
  return Rare;
}

Requirement estimateReach(const Case &C) {
  CompileOptions Options = C.options();
  if (Options.RaisesBracketDepth)
    return {Reach::AbsurdSize, "very deep nesting"};
  if (C.Lang != Language::C)
    return {C.Lang == Language::Assembly ? Reach::Assembly : Reach::IR, ""};
  if (Options.IsCxx)
    return {Reach::Cxx, ""};
  std::vector<RareFlag> Rare = rareFlagsOf(C);
  return {
      Rare.empty() ? Reach::OrdinaryC : Reach::RareFlags,
      llvm::join(llvm::map_range(Rare, std::mem_fn(&RareFlag::Name)), " and ")};
}

static Expected<Case> withoutNeedlessFlags(Judge &J, Case C, const Finding &F) {
  Experiment Try(J, F);
  std::set<std::string> Tried;
  for (bool Changed = true; std::exchange(Changed, false);)
    for (RareFlag &Rare : rareFlagsOf(C))
      if (Tried.insert(Rare.Name).second && Rare.Without &&
          Try.shows(standingAlone(*Rare.Without, F))) {
        C = std::move(*Rare.Without);
        Changed = true;
        break;
      }
  return Try.conclude(std::move(C));
}

/// Empty if nothing in the case has a size that no program would have.
static StringRef absurdSizeIn(const debug::DebugInfo &Info) {
  for (debug::TypeId Id = 0; Id < Info.Types.size(); ++Id) {
    if (Info.sizeOf(Id) >= AbsurdBytes)
      return "a type of 16 MiB or more";
    if (Info[Id].isRecord() && Info.sizeOf(Id) >= AbsurdRecordBytes)
      return "a record of 2 MiB or more";
  }
  auto IsFar = [](const debug::LineRow &Row) { return Row.Line >= AbsurdLine; };
  return llvm::any_of(Info.Rows, IsFar) ? "a million lines" : "";
}

Expected<Requirement> measureReach(Judge &J, const Case &C, const Finding &F) {
  // Each further compile of these would run into the limit again.
  bool IsCostly = F.Kind == FindingKind::Hang || F.Kind == FindingKind::Memory;
  if (F.Cause == DeepNesting)
    return Requirement(Reach::AbsurdSize, "very deep nesting");
  Requirement Needed = estimateReach(C);
  if (IsCostly || C.lacksIr() || Needed.first == Reach::AbsurdSize)
    return Needed;
  if (Needed.first == Reach::RareFlags) {
    Expected<Case> Plain = withoutNeedlessFlags(F.IsLoss ? J : J.alone(), C, F);
    if (!Plain)
      return Plain.takeError();
    Needed = estimateReach(*Plain);
  }

  Artifacts Made(C, J.compiler());
  if (const Artifact<ir::Program> &Program = Made.ir()) {
    if (StringRef Size = absurdSizeIn(Program->Info); !Size.empty())
      Needed = {Reach::AbsurdSize, Size.str()};
    for (auto [Constructs, Name] : RareConstructs)
      if (Needed.first == Reach::OrdinaryC && Program->Uses.hasAny(Constructs))
        Needed = {Reach::RareConstruct, Name.str()};
  }
  // Only the object has a line table.
  if (!isCompileFailure(F.Kind) && Made.object() && Made.dwarf())
    if (StringRef Size = absurdSizeIn(*Made.dwarf()); !Size.empty())
      Needed = {Reach::AbsurdSize, Size.str()};
  if (Error E = Made.takeError())
    return E;
  return Needed;
}

} // namespace bpfhunt
