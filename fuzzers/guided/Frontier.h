// The cases that a guided search mutates. For each signal that generation
// rarely or never gives, it keeps the quickest case that showed it. A hit
// counts as a signal too, because the code around one defect often has more.

#ifndef BPFHUNT_FUZZERS_GUIDED_FRONTIER_H
#define BPFHUNT_FUZZERS_GUIDED_FRONTIER_H

#include "fuzzers/campaign/CaseSource.h"

namespace bpfhunt {

/// A generated case that shows a signal counts as this many mutants that do.
constexpr uint8_t GeneratedSightings = Feedback::Sightings / 4;

struct Parent {
  /// Null for a mutant of a case's text or flags.
  const Family *From;
  /// As in a corpus.
  std::string Entry;
  Language Lang;
  double Seconds;
  /// Whether every oracle was content with it.
  bool IsClean;
};

class Frontier {
public:
  /// \p Blocks must outlive it.
  explicit Frontier(const BlockTable &Blocks) : Blocks(Blocks) {}

  /// Returns the worth of the signals that no case had shown before.
  double add(const Candidate &C, const Yield &Result);

  /// One for a rare signal that has had few tries. Null if none was met that
  /// \p Suits.
  std::shared_ptr<const Parent> pick(Choices &Dice,
                                     function_ref<bool(const Parent &)> Suits);

  /// How many blocks have been reached, but for generic ones.
  uint64_t backendBlocks() const { return BackendBlocks; }

private:
  enum Source { Backend, Generic, Output, Defect, Sources };
  struct Record {
    std::shared_ptr<const Parent> Holder;
    unsigned Sightings = 0, Tries = 0;
    /// How many generated cases have shown it.
    unsigned Generated = 0;
  };
  Source sourceOf(Signal S) const;
  Signal signalOf(StringRef Hit);

  const BlockTable &Blocks;
  llvm::DenseMap<Signal, Record> Records;
  llvm::StringMap<Signal> Hits;
  /// The signals that have a holder, and some that no longer do.
  std::vector<Signal> Rare[Sources];
  uint64_t BackendBlocks = 0;
};

} // namespace bpfhunt

#endif
