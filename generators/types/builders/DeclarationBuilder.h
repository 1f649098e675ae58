// Adds to a translation unit the things through which BTF reaches types:
// variables, functions, externs and aliases.

#ifndef BPFHUNT_GENERATORS_TYPES_BUILDERS_DECLARATIONBUILDER_H
#define BPFHUNT_GENERATORS_TYPES_BUILDERS_DECLARATIONBUILDER_H

#include "generators/model/Declaration.h"
#include "generators/types/builders/TypeBuilder.h"

namespace bpfhunt {

ArrayRef<Feature> declarationFeatures();

class DeclarationBuilder {
public:
  DeclarationBuilder(TypeBuilder &Build, TranslationUnit &Unit)
      : Build(Build), Source(Build.Source), Features(Build.Features),
        Unit(Unit) {}

  /// One declaration, and whatever it takes to get it into the object. Zeros
  /// give `int v0;`.
  void add();

private:
  void variable();
  void function();
  void external();
  void alias();
  /// A function or a variable that refers to \p Target.
  void userOf(const Declaration &Target);

  void placeVariable(Declaration &D);
  Declaration::Linkage linkageOfDefinition();
  const Type *definable(TypeBuilder &From, uint64_t MaxSize);
  Declaration::Action action(const Declaration &Function);
  Declaration::Action useOf(const Declaration &Target);
  Declaration::Action local();

  TypeBuilder &Build;
  Choices &Source;
  Swarm &Features;
  TranslationUnit &Unit;
  /// Whether each section so far holds constants.
  std::map<StringRef, bool> SectionIsConstant;
};

} // namespace bpfhunt

#endif
