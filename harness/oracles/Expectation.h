// What an object should hold in place of a fault, as far as the oracle that
// found the fault knows it. An exported test checks for this.

#ifndef BPFHUNT_HARNESS_ORACLES_EXPECTATION_H
#define BPFHUNT_HARNESS_ORACLES_EXPECTATION_H

#include "harness/readers/btf/Btf.h"
#include "harness/verdict/Finding.h"

#include <variant>

namespace bpfhunt {

/// A record of BTF. What is not set may be anything.
struct WantedRecord {
  struct Part {
    std::optional<std::string> Name;
    /// A member's offset in bits, or an enumerator.
    std::optional<uint64_t> Value;
  };
  /// Missing stands for any kind but void.
  btf::TypeKind Kind = btf::TypeKind::Missing;
  std::string Name;
  /// In bytes; for an array, in elements.
  std::optional<uint64_t> Size;
  std::optional<bool> IsSigned;
  /// What a declaration tag is on.
  std::optional<int32_t> Component;
  std::optional<std::vector<Part>> Parts;
  /// The part whose type is the next record, if it is not the record's own.
  std::optional<size_t> Via;
};

struct WantedTypes {
  /// Each record refers to the next, and the last is at fault.
  std::vector<WantedRecord> Chain;
  /// The record that the object has in place of the last, or 0.
  btf::TypeId Found = 0;
  /// Whether the last record is there, and only its content is wrong.
  bool IsReached = false;
  /// False if BTF has no room for the right value.
  bool Fits = true;
};

struct WantedLine {
  uint32_t Line = 0, Column = 0;
};

/// A CO-RE relocation. What is not set may be anything.
struct WantedRelocation {
  btf::CoreKind Kind = btf::CoreKind::FieldOffset;
  std::string Function;
  /// The name of the root, and that of the member at the end.
  std::string Root, Member;
  std::string Access;
  /// What its instruction holds.
  std::optional<int64_t> Value;
  /// Whether that has to be an immediate, as opposed to a memory offset.
  bool NeedsImmediate = false;
  /// Whether another function's relocation must have another root.
  bool HasNamesake = false;
  /// Whether the source does not ask for it, so that it should not be there.
  bool IsUnasked = false;
};

/// What a call returns, and what it should.
struct WantedResult {
  uint64_t Right = 0, Found = 0;
};

/// What a function should do on the finding's input: "the result should be
/// 0x1".
struct WantedEffect {
  std::string Clause;
};

/// What holds of the finding's instruction, or of its first symbol.
enum class Demand {
  EndsInExit,
  NoSuchInstruction,
  NoOpsBefore,
  RegistersAreWritten,
  StackIsWritten,
  SymbolIsDefined,
  SymbolIsLocal,
  SameUnderAnyHeap,
  SameWithoutDebugInfo,
  SameAfterObjectLinker,
};

struct Expectation {
  std::variant<std::monostate, WantedTypes, WantedLine, WantedRelocation,
               WantedResult, WantedEffect, Demand>
      What;
};

template <typename T> std::shared_ptr<const Expectation> expect(T What) {
  return std::make_shared<const Expectation>(Expectation{std::move(What)});
}

/// Null unless \p F has an expectation of this sort.
template <typename T> const T *wantedBy(const Finding &F) {
  return F.Wanted ? std::get_if<T>(&F.Wanted->What) : nullptr;
}

inline bool demands(const Finding &F, Demand What) {
  const Demand *Own = wantedBy<Demand>(F);
  return Own && *Own == What;
}

/// Gives \p F an expectation, unless it has that of an earlier fault.
template <typename T> void want(Finding &F, T What) {
  if (!F.Wanted)
    F.Wanted = expect(std::move(What));
}

} // namespace bpfhunt

#endif
