// The CO-RE oracle: each relocation is usable, agrees with its instruction and
// stands for an access in the source.

#ifndef BPFHUNT_HARNESS_ORACLES_CORE_CORERULES_H
#define BPFHUNT_HARNESS_ORACLES_CORE_CORERULES_H

#include "harness/oracles/btf/TypeRules.h"
#include "harness/readers/btf/Access.h"

namespace bpfhunt {

/// A relocation that a loader can follow.
struct CoreSite {
  const btf::CoreRecord &Record;
  btf::Access Path;
  /// Whether a finding is about it, or about its types.
  bool Faulty = false;
  /// For a bitfield that is loaded or stored directly, the offset that the code
  /// around the instruction was written for.
  std::optional<uint64_t> DirectOffset;

  /// What any fault in its value or path is put down to, where the source
  /// tells more than the symptom.
  StringRef Suspect;
  /// Whether the source asks about or steps through an _Atomic type, which BTF
  /// does not show.
  bool IsAtomic = false;

  /// What is known of the relocation that should stand here. A rule corrects it
  /// before it reports.
  WantedRelocation Right;

  /// Whether the BTF oracle found fault with a type on the path.
  bool crossesBlamedType(const TypeSubject &S) const;
  /// Reports it, and says where it is and what it refers to.
  Finding &report(const TypeSubject &S, const Twine &Signature,
                  const Twine &Fault, const Twine &Cause = {});
  /// The same for a fault that makes the program compute something wrong.
  void reportValue(const TypeSubject &S, const Twine &Signature,
                   const Twine &Fault, const Twine &Cause = {});
};

struct CoreSummary {
  std::vector<CoreSite> Sites;
  /// For each step of the IR, whether a relocation stands for it.
  std::vector<bool> Relocated;
};

/// Applies every rule that needs no execution.
CoreSummary checkRelocations(const TypeSubject &S);

/// The part of checkRelocations() that compares with the IR.
void matchSource(const TypeSubject &S, SourceView &Ir, CoreSummary &Summary);

/// The most unusual thing in the chain that ends at \p LastStep: "a cast".
StringRef shapeOfChain(const ir::Program &Program, uint32_t LastStep);

/// Whether that chain only indexes, and stops at a row. It never gets to a type
/// that could be its root.
bool endsBeforeRecord(const ir::Program &Program, uint32_t LastStep);

constexpr StringRef ArbitraryRoot =
    "an access that ends at a row gets an arbitrary root";

constexpr StringRef Overflow = "a relocated size or offset overflows 32 bits";

/// A shape completes it.
constexpr StringRef StrayString =
    "an access string leads elsewhere than the source, through ";

/// The cause of an access string that strays from the chains of \p Program.
std::string causeOfStrayString(const ir::Program &Program);
/// Whether any chain has a shape that can lead the backend to another field.
bool hasOddChain(const ir::Program &Program);

} // namespace bpfhunt

#endif
