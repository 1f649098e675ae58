// Checks on the CO-RE relocations that `llvm-objdump -dr` prints.

#include "harness/oracles/Expectation.h"
#include "harness/readers/btf/Access.h"
#include "triage/export/Drafts.h"
#include "triage/export/Patterns.h"

namespace bpfhunt {

using btf::CoreKind;

/// As libbpf and llvm-objdump spell it.
static StringRef spellingOf(CoreKind Kind) {
  static constexpr StringRef Names[] = {
      "byte_off",    "byte_sz",    "field_exists",   "signed",
      "lshift_u64",  "rshift_u64", "local_type_id",  "target_type_id",
      "type_exists", "type_size",  "enumval_exists", "enumval_value",
      "type_matches"};
  return size_t(Kind) < std::size(Names) ? Names[size_t(Kind)] : "{{.*}}";
}

/// A relocation that cannot be followed is printed without its root's name.
static std::string patternOf(const WantedRelocation &R, StringRef Id) {
  std::string Pattern =
      ("CO-RE <" + spellingOf(R.Kind) + "> [" + Id + "] {{[a-z ]+}} ").str() +
      (R.Root.empty() ? "{{[^:]+}}" : literalPattern(R.Root));
  if (btf::isAboutEnumerator(R.Kind))
    return Pattern + "::" + literalPattern(R.Member);
  if (!btf::isAboutField(R.Kind))
    return Pattern + "{{$}}";
  bool IsDirect = !R.Member.empty() && StringRef(R.Access).starts_with("0:") &&
                  StringRef(R.Access).count(':') == 1;
  return Pattern + (IsDirect ? "::" : "::{{.*}}") + literalPattern(R.Member) +
         " (" + (R.Access.empty() ? "{{[0-9:]+}}" : literalPattern(R.Access)) +
         ")";
}

/// An instruction that holds the value, as an immediate or as an offset.
static std::string holderOf(const WantedRelocation &R) {
  std::string Number =
      formatv("{0}{1:x}", *R.Value < 0 ? "-" : "",
              *R.Value < 0 ? -uint64_t(*R.Value) : uint64_t(*R.Value));
  bool IsImmediate = R.NeedsImmediate || R.Kind != CoreKind::FieldOffset;
  return IsImmediate ? "= " + Number + "{{( ll)?$}}"
                     : "{{[=+]}} " + Number + "{{$|\\)}}";
}

static std::string labelOf(StringRef Function) {
  return "CHECK-LABEL: <" + literalPattern(Function) + ">:";
}

/// The relocation at fault and its namesake, in the order of the code, have
/// different roots.
static std::optional<Draft> draftOfNamesakes(Artifacts &Made, const Finding &F,
                                             const WantedRelocation &Right) {
  ArrayRef<btf::CoreRecord> All = Made.btf()->Relocations;
  const btf::CoreRecord *Own = llvm::find_if(All, [&](auto &R) {
    return R.At.Section == F.At->Section && R.At.Offset == F.At->Offset;
  });
  const btf::CoreRecord *Other = llvm::find_if(
      All, [&](auto &R) { return &R != Own && R.Root == Own->Root; });
  if (Other == All.end())
    return std::nullopt;
  Draft D{View::Disassembly,
          {"CHECK: " +
           patternOf({.Kind = std::min(Own, Other)->Kind, .Root = Right.Root},
                     "[[#FIRST:]]")}};
  const btf::CodePlace &Earlier = std::min(Own, Other)->At,
                       &Later = std::max(Own, Other)->At;
  for (const CodeFunction &Each : Made.code().Functions)
    if (Each.SectionIndex == Later.Section &&
        Each.contains(Later.Offset / SlotBytes) &&
        (Earlier.Section != Later.Section ||
         !Each.contains(Earlier.Offset / SlotBytes)))
      D.Checks.push_back(labelOf(Each.Name));
  llvm::append_values(D.Checks, "CHECK-NOT: CO-RE <{{.*}}> [[[#FIRST]]]",
                      "CHECK: exit");
  return D;
}

std::vector<Draft> draftsForRelocation(Artifacts &Made, const Finding &F) {
  const WantedRelocation *Right = wantedBy<WantedRelocation>(F);
  if (!Right || !Made.btf())
    return {};
  // A relocation's value has 32 bits.
  if (Right->Value && btf::isAboutField(Right->Kind) &&
      !llvm::isInt<32>(*Right->Value))
    return {expectDiagnostic()};
  std::vector<Draft> All;
  if (Right->HasNamesake && F.At)
    if (std::optional<Draft> D = draftOfNamesakes(Made, F, *Right))
      All.push_back(*D);
  Draft D{View::Disassembly};
  if (!Right->Function.empty())
    D.Checks.push_back(labelOf(Right->Function));
  if (Right->Value)
    D.Checks.push_back("CHECK: " + holderOf(*Right));
  D.Checks.push_back((Right->Value ? "CHECK-NEXT: " : "CHECK: ") +
                     patternOf(*Right, "[[#]]"));
  All.push_back(D);

  // A relocation that is right in itself may be one that nothing asks for.
  D.Checks.resize(!Right->Function.empty());
  D.Checks.push_back("CHECK-NOT: " + patternOf(*Right, "[[#]]"));
  D.Checks.push_back("CHECK: exit");
  D.OnlyForbids = true;
  if (F.At)
    All.push_back(D);
  return All;
}

} // namespace bpfhunt
