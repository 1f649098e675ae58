// Walks a type's debug info and its BTF side by side, without recursion, and
// reports each difference that BTF does not intend.

#ifndef BPFHUNT_HARNESS_ORACLES_BTF_TYPECOMPARER_H
#define BPFHUNT_HARNESS_ORACLES_BTF_TYPECOMPARER_H

#include "harness/oracles/btf/RequiredType.h"
#include "harness/oracles/btf/TypeFindings.h"

#include <deque>
#include <map>

namespace bpfhunt {

class TypeComparer {
public:
  /// \p Source says in messages where \p Wanted comes from: "DWARF".
  TypeComparer(const debug::DebugInfo &Wanted, StringRef Source,
               TypeFindings &Log)
      : Wanted(Wanted), Source(Source), Log(Log), Emitted(Log.Emitted) {}

  const debug::DebugInfo &Wanted;
  const StringRef Source;

  /// Compares the types of \p Name, and all that they reach.
  void compare(StringRef Name, debug::TypeId From, btf::TypeId To,
               RequiredType Need = RequiredType::ofRoot());

  /// Reports the keys and values that compare() found to be only FWDs.
  void reportMapTypes();

  /// Compares the declaration tags of \p Holder and of its \p Parts, which are
  /// null where they are not known. \p What is "a function".
  void compareTags(const Twine &Where, btf::TypeId Holder, StringRef What,
                   ArrayRef<StringRef> Own,
                   ArrayRef<const debug::Part *> Parts);

  /// Whether \p To was made from another record that has the name of \p From.
  bool isNamesake(debug::TypeId From, btf::TypeId To);
  bool hasNamesake(const debug::Type &T);
  /// How many differences lie near the two. Nothing is reported.
  unsigned distance(debug::TypeId From, btf::TypeId To);
  /// The complete records and enums called \p Name.
  ArrayRef<debug::TypeId> typesNamed(StringRef Name);

  /// The record that BTF should have for \p Id.
  WantedRecord recordFor(debug::TypeId Id) const;

  /// LLVM holds sizes in bits, so they overflow beyond this.
  static constexpr uint64_t MaxBytes = UINT32_MAX / 8;
  /// The signature of every number that BTF's 32-bit fields cut.
  static constexpr StringRef TooLarge =
      "a size, offset or count is cut to 32 bits";

  static constexpr StringRef ListedAsData =
      "a method or static member is listed as data";
  static constexpr StringRef Replaced =
      "a record is replaced by another of the same name";

private:
  /// Two types to compare, and how the walk got there.
  struct Pair {
    debug::TypeId From;
    btf::TypeId To;
    RequiredType Need;
    const Pair *Parent = nullptr;
    /// The root's, member's or parameter's name, if the step had one.
    StringRef Label;
  };

  /// Missing where BTF has no kind for the form.
  static btf::TypeKind kindFor(debug::Form Kind);
  WantedTypes wantedAt(const Pair &P) const;

  void enqueue(const Pair &P);
  void drain();
  std::string pathOf(const Pair &P) const;
  /// What is to blame for a difference at \p P, if the way there tells.
  StringRef causeOnPath(const Pair &P);
  void differ(const Pair &P, const Twine &Signature, const Twine &InSource,
              const Twine &InBtf, StringRef Part = {}, bool Fits = true);
  void compareNumber(const Pair &P, const Twine &Signature, uint64_t InSource,
                     uint64_t InBtf, StringRef Unit, StringRef Part = {},
                     bool Fits = true);

  void comparePair(const Pair &P);
  void reportKind(const Pair &P);
  void compareScalar(const Pair &P);
  void compareDerived(const Pair &P);
  void compareArray(const Pair &P);
  void comparePrototype(const Pair &P);
  // These are in CompareRecords.cpp.
  void compareRecord(const Pair &P);
  void compareForward(const Pair &P);
  void reportForward(const Pair &P);
  void compareMember(const Pair &P, const debug::Part &Member,
                     const btf::Entry &Entry);
  void compareEnum(const Pair &P);

  TypeFindings &Log;
  const btf::Btf &Emitted;
  std::deque<Pair> Pairs;
  size_t Next = 0;
  llvm::DenseSet<std::tuple<debug::TypeId, btf::TypeId, uint32_t>> Seen;
  std::optional<llvm::DenseMap<StringRef, SmallVector<debug::TypeId, 1>>>
      ByName;
  /// The names that several types have.
  std::optional<llvm::DenseSet<StringRef>> SharedNames;
  /// The records that were reached as something else than a map's definition.
  llvm::DenseSet<debug::TypeId> PlainRecords;
  /// For each FWD that a map needs complete, the way to it that is to blame.
  std::map<btf::TypeId, const Pair *> MapForwards;
  /// Set in a comparer that only counts, for distance().
  std::optional<unsigned> Differences;
};

} // namespace bpfhunt

#endif
