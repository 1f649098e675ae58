// Swarm testing: each case turns on a random subset of its family's named
// features, so that a defect which one feature shows everywhere cannot hide the
// rest. A generator asks what is on, and says what it really used.

#ifndef BPFHUNT_GENERATORS_CHOICES_SWARM_H
#define BPFHUNT_GENERATORS_CHOICES_SWARM_H

#include "generators/choices/Choices.h"
#include "harness/toolchain/Capabilities.h"

#include "llvm/ADT/DenseSet.h"

namespace bpfhunt {

struct Feature {
  /// A string literal.
  StringRef Name;
  /// How many cases in a hundred turn it on.
  unsigned Percent = 50;
  std::optional<Capability> Needs = std::nullopt;
};

/// The names of the features in \p Table that the toolchain can compile.
std::vector<StringRef> featureNames(ArrayRef<Feature> Table,
                                    const Capabilities &Supported);

class Swarm {
public:
  /// Takes one choice for each feature, available or not, so that turning off
  /// an unused feature changes nothing else.
  Swarm(Choices &Source, ArrayRef<Feature> Table,
        const Capabilities &Supported);

  /// A name that is not in the table is off.
  bool on(StringRef Name) const { return On.contains(Name); }
  /// \p Weight if the feature is on, else 0: for Choices::weighted().
  unsigned weight(StringRef Name, unsigned Weight) const {
    return on(Name) ? Weight : 0;
  }
  /// Whether to use the feature here; if so, it is recorded as used. Takes one
  /// choice, whether the feature is on or off.
  bool chance(StringRef Name, unsigned Percent);

  struct Option {
    /// Empty if the option is always available.
    StringRef Feature;
    unsigned Weight;
  };
  /// The index of an option whose feature is on, which is recorded as used.
  /// Takes one choice.
  size_t choose(ArrayRef<Option> Options);

  /// For a feature that the flags or another feature rule out.
  void turnOff(StringRef Name) { On.erase(Name); }
  /// Records that the case uses a feature. One that is off is ignored.
  void use(StringRef Name);
  /// Whether the feature is on, for a caller that then uses it.
  bool take(StringRef Name) {
    use(Name);
    return on(Name);
  }
  /// Turns on and uses a feature that the case is built around.
  void require(StringRef Name);
  /// In the order of their first use.
  const std::vector<StringRef> &used() const { return Used; }

  /// What the weight of a form in a table is multiplied by: 0 if its feature is
  /// off, and much if this case stresses it. A form may have no feature. Only
  /// this tells a stressed feature from one that is just on.
  unsigned emphasis(StringRef Name) const;

private:
  Choices &Source;
  llvm::DenseSet<StringRef> On, Stressed;
  std::vector<StringRef> Used;
};

} // namespace bpfhunt

#endif
