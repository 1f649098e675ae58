// Edits a sequence of choices along its spans. Any sequence makes a valid case,
// so no mutant wastes a compile.

#ifndef BPFHUNT_FUZZERS_GUIDED_MUTATECHOICES_H
#define BPFHUNT_FUZZERS_GUIDED_MUTATECHOICES_H

#include "fuzzers/corpus/Corpus.h"

namespace bpfhunt {

class ChoiceMutator {
public:
  /// Mutants stay near their parents, and a fresh case costs no more to judge,
  /// so by default many entries are fresh.
  ChoiceMutator(std::vector<const Family *> Families,
                const Capabilities &Supported, unsigned FreshPercent = 40)
      : Families(std::move(Families)), Supported(Supported),
        FreshPercent(FreshPercent) {}

  /// A fresh entry now and then, and whenever \p Entry is none.
  std::string mutate(StringRef Entry, uint64_t Seed) const;

  /// \p Entry with a construct of \p Other in the place of one like it.
  std::string crossOver(StringRef Entry, StringRef Other, uint64_t Seed) const;

private:
  /// The source after it has made a case, which is when it knows its spans.
  std::optional<Choices> replay(const ChoiceEntry &Entry) const;
  std::optional<ChoiceEntry> parse(StringRef Entry) const;
  Choices draw(const Family &From, uint64_t Seed) const;

  std::vector<const Family *> Families;
  Capabilities Supported;
  unsigned FreshPercent;
};

} // namespace bpfhunt

#endif
