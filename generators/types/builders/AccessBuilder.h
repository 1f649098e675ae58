// Builds functions of CO-RE accesses and queries. Zeros give `return p->m0;`.

#ifndef BPFHUNT_GENERATORS_TYPES_BUILDERS_ACCESSBUILDER_H
#define BPFHUNT_GENERATORS_TYPES_BUILDERS_ACCESSBUILDER_H

#include "generators/types/builders/PathBuilder.h"

namespace bpfhunt {

ArrayRef<Feature> accessFeatures();

class AccessBuilder {
public:
  /// With \p Portable, every access is one that a loader can relocate.
  AccessBuilder(TypeBuilder &Build, bool Portable)
      : Build(Build), Source(Build.Source), Features(Build.Features),
        Portable(Portable) {}

  AccessFunction function(std::string Name, bool MayBeOnGlobal);

private:
  const Type *root();
  std::optional<AccessPath> path(PathUse Use);

  AccessValue value(unsigned Depth);
  AccessValue ofPath(AccessValue::Form Kind, PathUse Use);
  AccessValue fieldInfo(ArrayRef<unsigned> Queries);
  AccessValue fieldRead();
  AccessValue typeInfo();
  AccessValue typeId();
  AccessValue enumInfo();
  AccessValue peek();
  AccessValue combination(unsigned Depth);

  std::vector<AccessStatement> block(unsigned Depth);
  AccessStatement statement(unsigned Depth);
  AccessStatement store(AccessStatement::Form Kind);
  AccessStatement pass(AccessStatement::Form Kind);

  TypeBuilder &Build;
  Choices &Source;
  Swarm &Features;
  bool Portable;
  AccessFunction Current;
  /// The paths so far that can be loaded, for using again.
  std::vector<AccessPath> Loadable;
};

} // namespace bpfhunt

#endif
