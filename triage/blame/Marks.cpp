#include "triage/blame/Marks.h"

#include "harness/judge/Judge.h"
#include "harness/oracles/Expectation.h"
#include "harness/readers/listing/Listing.h"
#include "triage/Identity.h"
#include "triage/blame/Needs.h"
#include "triage/blame/Passes.h"
#include "triage/blame/Unwritten.h"

namespace bpfhunt {

std::vector<PatchedInstruction> patchedInstructions(const BpfObject &Object,
                                                    const Patch &Mend) {
  std::vector<PatchedInstruction> All;
  for (auto [Index, S] : llvm::enumerate(Object.sections())) {
    if (!S.isCode() || S.Data.empty() || Mend.Mended.empty())
      continue;
    StringRef Right =
        StringRef(Mend.Mended)
            .substr(S.Data.data() - Object.bytes().data(), S.Data.size());
    for (uint64_t At = 0; At < S.Data.size(); At += SlotBytes)
      if (S.Data.substr(At, SlotBytes) != Right.substr(At, SlotBytes))
        All.push_back({{uint32_t(Index), At}, Right.substr(At)});
  }
  return All;
}

static void mark(CodeRemarks &Marks, CodeSpot At, const Twine &Remark) {
  Marks.try_emplace({At.Section, At.Offset}, Remark.str());
}

static void markTables(const Code &Text, const Patch &Mend,
                       CodeRemarks &Marks) {
  auto Mended = llvm::expectedToOptional(BpfObject::parse(Mend.Mended));
  if (!Mended)
    return;
  Code Right(**Mended);
  for (auto [Old, New] : llvm::zip(Text.JumpTables, Right.JumpTables))
    for (auto [From, To] : llvm::zip(Old.Entries, New.Entries))
      if (uint32_t Section = Text.Functions[Old.User].SectionIndex;
          From != To) {
        mark(Marks, {Section, To}, "the jump table should lead here");
        mark(Marks, {Section, From}, "the jump table leads here");
      }
}

/// The firmest evidence is used. Any one change may mend a few calls by chance,
/// so a patch comes after a read that is known to be wrong.
static CodeRemarks marksOf(const BpfObject &Object, const Code &Text,
                           const Finding &F) {
  CodeRemarks Marks;
  if (F.Mend.IsInData) {
    markTables(Text, F.Mend, Marks);
    return Marks;
  }
  if (std::optional<UnwrittenRead> Read = findUnwrittenRead(Text, F)) {
    if (Read->Call)
      mark(Marks, *Read->Call, "clobbers r" + Twine(int(*Read->Register)));
    if (Read->Register)
      mark(Marks, Read->At,
           "reads r" + Twine(int(*Read->Register)) + ", which has no value");
    else
      mark(Marks, Read->At, "reads a stack slot that has not been written");
    return Marks;
  }
  if (F.At && demands(F, Demand::NoSuchInstruction))
    mark(Marks, *F.At, F.Rule);
  else
    for (auto [At, Bytes] : patchedInstructions(Object, F.Mend))
      mark(Marks, At,
           "changing this to `" +
               printInstruction(Bytes, Object.isLittleEndian()) +
               "` gives the right result");
  if (!Marks.empty() || !F.At)
    return Marks;
  if (demands(F, Demand::NoOpsBefore))
    mark(Marks, *F.At, "the padding comes before this");
  else if (F.Kind != FindingKind::WrongCode)
    mark(Marks, *F.At, F.Rule);
  else if (std::optional<CodeSpot> Writer = findResultWriter(Text, *F.At))
    mark(Marks, *Writer, "gives the wrong result");
  else
    mark(Marks, *F.At, "by here, the run differs from the source");
  return Marks;
}

Expected<std::string> listMarkedCode(Artifacts &Made, const Finding &F) {
  using enum FindingKind;
  if (F.Kind != WrongCode && F.Kind != Object && F.Kind != Core)
    return listCode(*Made.object());
  // Where a pass or a construct is known to be at fault, a change that helps by
  // chance would only mislead.
  bool IsExplained = F.Blamed && (isBpfPass(F.Blamed->Pass) ||
                                  F.Blamed->Construct == InlineAssembly ||
                                  isPatchedByChance(F));
  Expected<Verdict> V = runOracles(
      Made,
      {.Only = F.Kind, .TrustsCalls = true, .TriesAnyPatch = !IsExplained});
  if (!V)
    return V.takeError();
  if (isPatchedByChance(F))
    for (Finding &Each : V->Findings)
      Each.Mend = {};
  const Finding *Again = counterpartOf(F, *V);
  return listCode(*Made.object(),
                  Again ? marksOf(*Made.object(), Made.code(), *Again)
                        : CodeRemarks());
}

} // namespace bpfhunt
