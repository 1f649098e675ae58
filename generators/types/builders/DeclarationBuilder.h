// Adds to a program the things through which BTF reaches types: variables,
// functions, externs and aliases. A function's body does no more than keep
// other things alive.

#ifndef BPFHUNT_GENERATORS_TYPES_BUILDERS_DECLARATIONBUILDER_H
#define BPFHUNT_GENERATORS_TYPES_BUILDERS_DECLARATIONBUILDER_H

#include "generators/types/builders/MapBuilder.h"

namespace bpfhunt {

ArrayRef<Feature> declarationFeatures();

class DeclarationBuilder {
public:
  DeclarationBuilder(TypeBuilder &Build, Program &Unit)
      : Build(Build), Source(Build.Source), Features(Build.Features),
        Unit(Unit), B(Unit), Maps(Build, Unit) {}

  /// One declaration, and whatever it takes to get it into the object. Zeros
  /// give `int v0;`.
  void add();
  /// One map, and perhaps a function that refers to it.
  void map();

private:
  void variable();
  void function();
  void external();
  void alias();
  /// Adds a variable, or a function if \p T is one, and gives its address.
  Expr *declare(std::string Name, const Type *T);
  /// A function or a variable that refers to what \p Address points to.
  void userOf(Expr *Address);

  void placeVariable(Variable &V);
  Linkage linkageOfDefinition();
  const Type *definable(TypeBuilder &From, uint64_t MaxSize);
  Expr *zero(const Type *T);
  void finish(Function &F);
  Stmt *keep(Expr *Value) { return B.statement(StmtKind::Keep, Value); }
  Stmt *action(const Function &F);
  Stmt *useOf(Expr *Address);
  Stmt *local();

  TypeBuilder &Build;
  Choices &Source;
  Swarm &Features;
  Program &Unit;
  Builder B;
  MapBuilder Maps;
  /// The address of each variable and finished function so far.
  std::vector<Expr *> Addresses;
  /// Whether each section so far holds constants.
  std::map<StringRef, bool> SectionIsConstant;
};

} // namespace bpfhunt

#endif
