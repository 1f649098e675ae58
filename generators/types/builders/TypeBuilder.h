// Grows a graph of types from choices. A form of type appears only if its
// feature is on, so a family decides what it gets by its table of features.
// Zeros give `int`.

#ifndef BPFHUNT_GENERATORS_TYPES_BUILDERS_TYPEBUILDER_H
#define BPFHUNT_GENERATORS_TYPES_BUILDERS_TYPEBUILDER_H

#include "generators/choices/Swarm.h"
#include "generators/model/Type.h"

namespace bpfhunt {

/// Forms that every language has, and that CO-RE can walk.
ArrayRef<Feature> commonTypeFeatures();
/// Bitfields, packing and alignment.
ArrayRef<Feature> layoutFeatures();
/// The rest of C.
ArrayRef<Feature> rareTypeFeatures();
ArrayRef<Feature> cxxTypeFeatures();
/// What debug info can say and neither C nor C++ can.
ArrayRef<Feature> foreignTypeFeatures();

struct TypePolicy {
  enum class Dialect { C, Cxx, DebugInfo };
  Dialect Speaks = Dialect::C;
  /// Multiplies the weights of records and arrays.
  unsigned Nesting = 1;
  /// How many records in a hundred have preserve_access_index.
  unsigned AccessIndexPercent = 0;
  std::string MemberPrefix = "m";
  /// With -fshort-enums, an enum may be narrower than the model has it.
  bool ShortEnums = false;
};

/// What the place of a type allows.
struct TypeWish {
  bool MayBeIncomplete = false;
  /// It can be written twice, or in a prototype: its records have names.
  bool Spellable = false;
};

class TypeBuilder {
public:
  TypeBuilder(Choices &Source, Swarm &Features, TypeTable &Types,
              TypePolicy Policy = {})
      : Source(Source), Features(Features), Types(Types),
        Policy(std::move(Policy)) {}

  const Type *type(TypeWish Wish = {});
  const Type *record(TypeWish Wish = {});
  const Type *enumeration(TypeWish Wish = {});
  /// A record, enum or typedef that has a name.
  const Type *namedType(bool MayBeIncomplete);
  const Type *pointer(TypeWish Wish = {});
  /// A pointer to \p Pointee, which may get type tags on the way.
  const Type *pointerTo(const Type *Pointee);
  const Type *arrayOf(const Type *Element);
  const Type *typedefOf(const Type *Base);
  const Type *qualified(const Type *Base);
  /// \p Base itself if it cannot be atomic.
  const Type *atomic(const Type *Base);
  /// A record with these members and no others.
  const Type *recordOf(TypeKind Kind, std::vector<Member> Members, bool Named);
  /// The type of a function whose parameters and result BPF can pass.
  const Type *prototype(bool MayBeVariadic);

  /// A name that is new in this table.
  std::string name(StringRef Prefix);
  std::vector<std::string> declTags();

  const TypePolicy &policy() const { return Policy; }
  bool speaks(TypePolicy::Dialect D) const { return Policy.Speaks == D; }

  Choices &Source;
  Swarm &Features;
  TypeTable &Types;

private:
  struct Form;
  static ArrayRef<Form> forms();

  // TypeBuilder.cpp
  const Type *earlier(TypeWish Wish);
  const Type *function();
  const Type *cycle();
  const Type *parameter(bool InRegisters);
  /// Now and then a size in bytes at which a field of BTF or of an instruction
  /// overflows, or else 0. A graph has at most one, since their sum would
  /// mostly pass every limit.
  uint64_t sizeOnLimit(unsigned Percent);
  /// The length of a list of members or enumerators that BTF just can or cannot
  /// count, or else 0. A graph has at most one.
  uint64_t longList();
  const Type *remember(const Type *T);

  // ScalarBuilder.cpp
  const Type *integer();
  const Type *floating();
  const Type *vector();
  const Type *cxxScalar();
  const Type *foreignScalar();
  uint64_t enumeratorValue(uint64_t Position);

  // RecordBuilder.cpp
  std::vector<Member> members(TypeKind Kind, bool Named);
  Member member(bool OfClass);
  Member bitfield();
  Attributes attributes();
  const Type *declaredOnly();
  const Type *variants();

  TypePolicy Policy;
  /// The types with names, which can be used again.
  std::vector<const Type *> Named;
  unsigned Depth = 0;
  unsigned Made = 0;
  bool HasSizeOnLimit = false, HasLongList = false;
};

} // namespace bpfhunt

#endif
