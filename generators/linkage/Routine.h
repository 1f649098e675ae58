// A program of the family `linkage` is a chain of routines. Each takes two
// words and gives one, so any can call any earlier one, whatever its linkage.

#ifndef BPFHUNT_GENERATORS_LINKAGE_ROUTINE_H
#define BPFHUNT_GENERATORS_LINKAGE_ROUTINE_H

#include "generators/choices/Flags.h"
#include "generators/choices/Swarm.h"

#include <functional>
#include <set>

namespace bpfhunt::linkage {

/// What a routine returns for its parameters `a` and `b`. Null if only a loader
/// or a kernel can tell.
using Meaning = std::function<uint64_t(uint64_t, uint64_t)>;

struct Body {
  std::string Statements;
  Meaning Returns;
  /// Definitions that only these statements use.
  std::string Before;
};

struct Routine {
  /// What callers write, which may be an alias.
  std::string Name;
  Meaning Returns;
  /// 1 or 2.
  unsigned Part = 1;
  bool IsStatic = false;
  /// Whether what it returns depends on the other part.
  bool Crosses = false;
};

struct Chain {
  Choices &Source;
  Swarm &Features;
  const Flags &Compile;
  /// The last is being written.
  std::vector<Routine> Routines;
  /// What comes before all routines, in both parts.
  std::set<std::string> Shared;
  std::set<std::string> ExtraFlags;
  /// The optional oracles without which a construct of the case tests nothing.
  std::set<std::string> Oracles;

  const std::string &name() const { return Routines.back().Name; }
  uint64_t chooseConstant() { return Source.magnitude(1, UINT32_MAX); }
  /// These give an expression of `a` and `b`: a call of \p Callee if the last
  /// routine can make one, or else arithmetic.
  Body call(const Routine &Callee);
  Body callEarlier() {
    return call(Routines.rbegin()[Source.below(Routines.size())]);
  }
};

// Bodies.cpp
Body writeBody(Chain &C);
Body writeCallsOfAll(Chain &C);

// Builtins.cpp
Body writeBuiltin(Chain &C);

// Library.cpp
Body writeMemoryRoutine(Chain &C);
Body writeWideProduct(Chain &C);

} // namespace bpfhunt::linkage

#endif
