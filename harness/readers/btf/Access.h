// What a CO-RE relocation refers to, by the rules of libbpf's relo_core.c.

#ifndef BPFHUNT_HARNESS_READERS_BTF_ACCESS_H
#define BPFHUNT_HARNESS_READERS_BTF_ACCESS_H

#include "harness/readers/btf/Btf.h"

namespace bpfhunt::btf {

inline bool isAboutField(CoreKind K) { return K <= CoreKind::FieldRightShift; }
inline bool isAboutEnumerator(CoreKind K) {
  return K == CoreKind::EnumeratorExists || K == CoreKind::EnumeratorValue;
}
inline bool isTypeId(CoreKind K) {
  return K == CoreKind::LocalTypeId || K == CoreKind::TargetTypeId;
}

/// "field offset".
StringRef nameOf(CoreKind K);

/// A relocation's root type with its access string followed.
struct Access {
  struct Step {
    /// The record, or 0 for an index into an array or from the root pointer.
    TypeId Record = 0;
    int32_t Index = 0;
  };

  TypeId Root = 0;
  SmallVector<Step, 4> Steps;
  /// The type at the end of the steps.
  TypeId Type = 0;
  /// The member or the enumerator at the end, if it is one.
  const Entry *Last = nullptr;
  /// From the root pointer. It wraps for a negative first index.
  uint64_t BitOffset = 0;

  /// Takes a step into a member of Type, which is a record that has it.
  void enterMember(const Btf &Info, uint32_t Index);
  /// Takes a step to element \p Index of an array of \p Element.
  void enterElement(const Btf &Info, TypeId Element, int32_t Index);

  uint64_t byteOffset() const { return int64_t(BitOffset) >> 3; }
  /// 0 unless it ends in a bitfield.
  uint32_t bitfieldWidth() const { return Last ? Last->Size : 0; }
  /// "task[2].files[1].count".
  std::string print(const Btf &Info) const;
};

/// The error of an access string that is well formed, but leaves its types.
class StrayAccess : public llvm::ErrorInfo<StrayAccess, llvm::StringError> {
public:
  static char ID;
  explicit StrayAccess(const Twine &Why)
      : ErrorInfo(Why, llvm::inconvertibleErrorCode()) {}
};

/// An error says why no loader can follow \p R, with no name or number.
/// Indices are not held to their array's bounds, since C does not hold them.
Expected<Access> followAccess(const Btf &Info, const CoreRecord &R);

/// The value that libbpf computes for \p A. None if it has none.
std::optional<uint64_t> valueOf(const Btf &Info, const Access &A, CoreKind K,
                                bool LittleEndian);

} // namespace bpfhunt::btf

#endif
