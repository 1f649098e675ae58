// Shrinks a generated case by editing its choices, so that every candidate is
// as valid and as free of undefined behaviour as the original.

#ifndef BPFHUNT_REDUCERS_CHOICES_SHRINK_H
#define BPFHUNT_REDUCERS_CHOICES_SHRINK_H

#include "generators/Generator.h"

namespace bpfhunt {

struct Shrunk {
  std::vector<uint64_t> Values;
  Generated Result;
};

/// The simplest choices found whose case \p StillFails. The case of \p Values
/// does. No text is tested twice, and the best so far is returned as soon as
/// \p Stop says so. A depth is lowered to within a few percent of the least
/// that fails.
Expected<Shrunk> shrinkChoices(const Family &From,
                               const Capabilities &Supported,
                               std::vector<uint64_t> Values,
                               function_ref<bool(const Case &)> StillFails,
                               function_ref<bool()> Stop);

} // namespace bpfhunt

#endif
