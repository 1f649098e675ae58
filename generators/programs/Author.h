// Writes a random program of the model under a family's policy. The Author
// holds what the parts share; each part writes one kind of construct.

#ifndef BPFHUNT_GENERATORS_PROGRAMS_AUTHOR_H
#define BPFHUNT_GENERATORS_PROGRAMS_AUTHOR_H

#include "generators/FamilySupport.h"
#include "generators/model/Builder.h"
#include "generators/types/builders/MapBuilder.h"

#include <set>

namespace bpfhunt {

struct Author;

struct Policy {
  /// A construct whose feature is not listed is never written.
  ArrayRef<Feature> Features;
  FlagPolicy ForFlags;
  /// Writes a function's statements. The final `return` is added to them.
  Block (*Body)(Author &);
  unsigned MaxFunctions = 4;
  /// How many cases in a hundred get -mcpu=v4 for its computed gotos.
  unsigned GotoxPercent = 0;
  /// The forms of accesses, of maps and of their types. Features says how often
  /// a case has any, with "core-accesses" and "map-definitions".
  std::vector<Feature> (*AccessFeatures)() = nullptr;
  /// Every case has accesses, and they are most of its operands.
  bool IsAboutAccesses = false;

  bool mayAccess(const Capabilities &Supported) const;
  /// All that a case can turn on.
  std::vector<Feature> features(const Capabilities &Supported) const;
};

/// A finished program: pruned, and well defined on its calls.
struct Written {
  Program Code;
  Flags Compile;
  /// Further flags, in clang's spelling.
  std::vector<std::string> ExtraFlags;
  std::vector<Call> Calls;
  std::vector<StringRef> Features;
  uint64_t Depth = 0;
  /// It may read what it has stored under another type.
  bool PunsTypes = false;
};

Written writeProgram(Choices &Source, const Policy &Rules,
                     const Capabilities &Supported);
Generated asCCase(Written &W);

/// The function that is being written.
struct FunctionDraft {
  Function *F = nullptr;
  /// Parameters, then locals, globals and loop counters.
  std::vector<Variable *> Scope;
  /// The counters of the `for` loops around this point. Nothing else writes
  /// them, and no label lies in their scope.
  std::vector<Variable *> Counters;
  /// Places whose final values go into the result.
  std::vector<Expr *> Observed;
  /// The local that records which blocks were entered, once there is one.
  Variable *Path = nullptr;
  /// How many statements lie around this point.
  unsigned Level = 0;
  bool CanContinue = false;
  /// Jumps name labels below this. One that is not placed goes at the end.
  unsigned LabelCount = 1;
  std::set<unsigned> Placed;
  std::set<unsigned> Targeted;
  /// Variables that hold the addresses of labels.
  std::vector<Variable *> LabelHolders;
  uint64_t FrameBytes = 0;
  /// Expressions that can be written again anywhere in the function.
  std::vector<const Expr *> Reusable;

  /// The pointer from which CO-RE accesses start, or null. The function's first
  /// parameter then is for passing it on, and is not in Scope.
  Expr *Root = nullptr;
  /// Makes the types that they walk and ask about.
  TypeBuilder *Build = nullptr;
  /// The places of earlier accesses that can be loaded anywhere, and whether
  /// each needs the builtin.
  std::vector<std::pair<const Expr *, bool>> Loadable;
  /// The subscript of an access is being written, which can hold no other.
  bool InAccess = false;
  /// The local that adds up their values, once there is one.
  Variable *Sum = nullptr;

  /// Whether \p E names no counter of the loops around this point.
  bool outlivesLoops(Expr *E) const;
  /// Adds \p E to Reusable if it can be, and gives it back.
  Expr *remember(Expr *E);
};

struct Author {
  Author(Choices &Source, Swarm &Features, const Capabilities &Supported,
         const Policy &Rules, Written &Out)
      : Source(Source), Features(Features), Supported(Supported), Rules(Rules),
        Out(Out), Compile(Out.Compile), Code(Out.Code), Types(Code.Types),
        B(Code) {}

  Choices &Source;
  Swarm &Features;
  const Capabilities &Supported;
  const Policy &Rules;
  Written &Out;
  const Flags &Compile;
  Program &Code;
  TypeTable &Types;
  Builder B;

  std::vector<const Type *> Records;
  /// Those that any function may pick.
  std::vector<Variable *> Globals;
  /// Those made because nothing in scope had the type that was needed.
  std::map<const Type *, Variable *> Spares;
  /// Finished functions, with the global places that they observed.
  std::vector<std::pair<Function *, std::vector<Expr *>>> Callable;
  /// The program's constants, which make good arguments.
  std::vector<uint64_t> Constants;
  /// The first makes the program's types, and each other one a function's.
  std::deque<TypeBuilder> TypeBuilders;
  const Type *LastRoot = nullptr;
  std::vector<Variable *> Maps;
  bool NeedsLargeStack = false;
  FunctionDraft Now;
};

/// One way to write a statement. The first of a table is the simplest.
struct Form {
  /// Empty if the form is always allowed.
  StringRef Feature;
  unsigned Weight;
  Stmt *(*Write)(Author &);
  /// Whether it can stand here; null if it always can.
  bool (*Fits)(const Author &) = nullptr;
};

/// Writes one of the forms that are on and fit.
Stmt *writeOneOf(Author &A, ArrayRef<Form> Table);

} // namespace bpfhunt

#endif
