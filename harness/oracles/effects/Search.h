// Looks for an input on which one function's object and IR differ.
//
// Each comparison that an input has a part in gives goals: both results, and
// operands that are equal, one apart or of different signs. A goal is first
// tried by inversion, and then by the solver. Random changes to the inputs that
// reached something new vary the values on each path.

#ifndef BPFHUNT_HARNESS_ORACLES_EFFECTS_SEARCH_H
#define BPFHUNT_HARNESS_ORACLES_EFFECTS_SEARCH_H

#include "harness/oracles/effects/Comparer.h"
#include "harness/oracles/effects/Solver.h"

#include <deque>

namespace bpfhunt::effects {

struct Effort {
  /// In steps of the IR interpreter: for all runs, and for one.
  uint64_t Work, StepsOfRun;
  uint64_t MostRuns;
  /// How many random inputs in a row may find nothing new.
  unsigned Patience;
  bool UsesSolver;
};

struct SearchResult {
  /// An input on which the object is wrong, without what it does not need.
  std::optional<std::pair<world::Input, Difference>> Failure;
  /// Some inputs on which it is right.
  std::vector<world::Input> Passed;
  uint64_t Judged = 0;
  /// What kept some input from being judged, if anything but the input did.
  StringRef Obstacle;
  bool MetUndefined = false;
};

class Search {
public:
  /// \p Others are the functions that may be called before \p Function.
  Search(Comparer &Sides, Solver &Z3, std::string Function,
         ArrayRef<std::string> Others, Effort Limit);

  /// Starts from the inputs \p Given, and ends at once if one of those fails.
  SearchResult run(ArrayRef<world::Input> Given);

private:
  /// An input that reached something new, with the values that it was asked
  /// for.
  struct Known {
    world::Input In;
    std::vector<ref::Term> Values;
    /// Indices into Values of those that decided its path.
    std::vector<uint32_t> Deciding;
  };
  /// Tells one pass through a comparison from others.
  struct Key {
    uint64_t OfResult, OfBoundary;
  };
  struct Attempt {
    size_t Parent;
    Assignments Changes;
    uint64_t Goal;
  };
  /// A result of a comparison that inversion may fail to give.
  struct Resisting {
    size_t Parent;
    size_t Comparison;
    uint64_t Goal;
  };

  bool isOver() const;
  uint64_t draw() { return Random = world::mix(Random, 0); }
  /// Runs \p In, and mends it while it is undefined. Whether it was new.
  bool explore(world::Input In);
  bool noteFeatures(const Trial &Done, std::vector<Key> &Keys);
  void keep(const world::Input &In, const ref::Run &Run, ArrayRef<Key> Keys);
  void aimAt(const ref::Run &Run, size_t Index, Key Pass);
  bool placePacket(world::Input &In, const ref::Run &Run);
  bool repair(world::Input &In, const ref::Run &Run, unsigned Try);
  void solve(const Resisting &Goal);
  world::Input freshInput();
  world::Input mutate(const Known &Parent);
  bool nudge(world::Input Parent);
  void fail(world::Input In, Difference Fault);

  Comparer &Sides;
  Solver &Z3;
  std::string Function;
  ArrayRef<std::string> Others;
  Effort Limit;
  uint64_t Random = 0, WorkBefore, Runs = 0, Seeds = 0;
  SearchResult Result;

  std::vector<Known> Corpus;
  /// The features of runs that were judged, and of those that were not.
  llvm::DenseSet<uint64_t> Reached, Glimpsed;
  llvm::DenseMap<uint64_t, unsigned> Tries;
  /// By urgency: a new result, a result in a new context, a boundary.
  std::array<std::deque<Attempt>, 3> Attempts;
  std::deque<Resisting> Hard;
  llvm::DenseSet<uint64_t> Pinned;
  std::set<uint64_t> PacketFields;
  /// The numbers that inputs have been compared with.
  std::vector<uint64_t> Dictionary;
};

} // namespace bpfhunt::effects

#endif
