// Choices in, a case out. Every choice sequence gives a valid case that
// terminates and is free of undefined behaviour; zeros give the smallest. Only
// the feature "slips" of the family `asm` writes invalid text, on purpose.

#ifndef BPFHUNT_GENERATORS_GENERATOR_H
#define BPFHUNT_GENERATORS_GENERATOR_H

#include "generators/choices/Choices.h"
#include "harness/case/Case.h"
#include "harness/toolchain/Capabilities.h"

namespace bpfhunt {

struct Generated {
  Case Input;
  /// The named features that the case uses, from Family::Features.
  std::vector<StringRef> Features;
  /// How deep its deepest construct is, if that was a choice; otherwise 0.
  uint64_t Depth = 0;
};

struct Family {
  StringRef Name;
  /// Its share of a campaign's cases. A family whose cases are slow has less.
  unsigned Weight;
  /// What the toolchain or this machine lacks for it, to follow "it needs";
  /// empty if nothing.
  std::string (*Lacks)(const Capabilities &);
  /// Every feature that its cases can use with these capabilities.
  std::vector<StringRef> (*Features)(const Capabilities &);
  /// A pure function of the choices and the capabilities. It fails only if it
  /// depends on another program, and that one cannot be run.
  Expected<Generated> (*Generate)(Choices &, const Capabilities &);
  /// Whether its choices only seed another program, so that a small change to
  /// them gives an unrelated case.
  bool IsOpaque = false;
};

ArrayRef<const Family *> allFamilies();

/// The families that \p Names name, or all that can be used if it is empty.
Expected<std::vector<const Family *>>
selectFamilies(ArrayRef<std::string> Names, const Capabilities &Supported);

struct Drawn {
  const Family *From;
  Choices Source;
};

/// The family and the choices of case \p Number of a seed. They depend on
/// nothing but the arguments.
Drawn drawCase(ArrayRef<const Family *> Families, uint64_t Seed,
               uint64_t Number);

} // namespace bpfhunt

#endif
