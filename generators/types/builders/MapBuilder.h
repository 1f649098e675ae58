// Adds map definitions to a program: libbpf's struct of pointers, in
// any number of wrappers.

#ifndef BPFHUNT_GENERATORS_TYPES_BUILDERS_MAPBUILDER_H
#define BPFHUNT_GENERATORS_TYPES_BUILDERS_MAPBUILDER_H

#include "generators/model/Builder.h"
#include "generators/types/builders/TypeBuilder.h"

namespace bpfhunt {

ArrayRef<Feature> mapFeatures();

/// libbpf's __uint().
Member mapNumber(TypeTable &Types, StringRef Name, uint64_t Value);

class MapBuilder {
public:
  MapBuilder(TypeBuilder &Build, Program &Unit)
      : Build(Build), Source(Build.Source), Features(Build.Features),
        Unit(Unit), B(Unit) {}

  /// One variable in .maps. Zeros give a map whose value is an `int`.
  Variable *add();

private:
  const Type *definition(bool Named, unsigned Level);
  const Type *keyOrValue();
  Member number(StringRef Name);
  const Type *wrap(const Type *Inner);
  const Type *holder(TypeKind Kind, const Type *Inner);
  void fillValues(Variable &Map, const Type *Element);

  TypeBuilder &Build;
  Choices &Source;
  Swarm &Features;
  Program &Unit;
  Builder B;
  /// The definitions and wrappers with names, which later maps can share.
  std::vector<const Type *> Earlier;
};

} // namespace bpfhunt

#endif
