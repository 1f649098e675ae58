// The files of a corpus. An entry is what a libFuzzer target reads: either
// `choices FAMILY` and a line of numbers, or a case in IR. Choices make a case
// for whichever toolchain replays them.

#ifndef BPFHUNT_FUZZERS_CORPUS_CORPUS_H
#define BPFHUNT_FUZZERS_CORPUS_CORPUS_H

#include "fuzzers/campaign/CaseSource.h"

namespace bpfhunt {

struct ChoiceEntry {
  /// Null if this bpfhunt has no such family.
  const Family *From = nullptr;
  std::vector<uint64_t> Values;
};

std::string printChoices(const Family &From, ArrayRef<uint64_t> Values);

/// The choices of \p C, or its text if it has no family.
std::string printEntry(const Candidate &C);

/// Adds \p C to \p Corpus as libFuzzer would, in the folder of the target that
/// reads it. No target reads a mutant in C, which is saved as a plain case.
Error saveEntry(StringRef Corpus, const Candidate &C);

/// Nothing if \p Entry is of another kind.
std::optional<ChoiceEntry> parseChoices(StringRef Entry);

/// The case of \p Entry; nothing if its family cannot be used with \p
/// Supported. An entry without choices is text in \p Lang.
Expected<std::optional<Candidate>> decodeEntry(StringRef Entry,
                                               const Capabilities &Supported,
                                               Language Lang = Language::IR);

/// The same for a file, which may be a plain case too. An error names it.
Expected<std::optional<Candidate>> loadEntry(StringRef Path,
                                             const Capabilities &Supported);

/// \p Path itself, or the entries and cases anywhere below that folder, sorted.
/// It is an error if there is none.
/// A corpus that \p MayBeNew need not exist or hold anything.
Expected<std::vector<std::string>> listCorpus(StringRef Path,
                                              bool MayBeNew = false);

} // namespace bpfhunt

#endif
