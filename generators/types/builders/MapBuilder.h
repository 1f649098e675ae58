// Adds map definitions to a translation unit: libbpf's struct of pointers, in
// any number of wrappers.

#ifndef BPFHUNT_GENERATORS_TYPES_BUILDERS_MAPBUILDER_H
#define BPFHUNT_GENERATORS_TYPES_BUILDERS_MAPBUILDER_H

#include "generators/model/Declaration.h"
#include "generators/types/builders/TypeBuilder.h"

namespace bpfhunt {

ArrayRef<Feature> mapFeatures();

class MapBuilder {
public:
  MapBuilder(TypeBuilder &Build, TranslationUnit &Unit)
      : Build(Build), Source(Build.Source), Features(Build.Features),
        Unit(Unit) {}

  /// One variable in .maps. Zeros give a map whose value is an `int`.
  void add();

private:
  const Type *definition(bool Named, unsigned Level);
  const Type *keyOrValue();
  Member number(StringRef Name);
  const Type *wrap(const Type *Inner);
  const Type *holder(TypeKind Kind, const Type *Inner);
  void fillValues(Declaration &Map, const Type *Element);

  TypeBuilder &Build;
  Choices &Source;
  Swarm &Features;
  TranslationUnit &Unit;
  /// The definitions and wrappers with names, which later maps can share.
  std::vector<const Type *> Earlier;
};

} // namespace bpfhunt

#endif
