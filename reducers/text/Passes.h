// The passes that know no language: for machine IR, and for any other text.

#ifndef BPFHUNT_REDUCERS_TEXT_PASSES_H
#define BPFHUNT_REDUCERS_TEXT_PASSES_H

#include "reducers/engine/Pass.h"

namespace bpfhunt {

ArrayRef<Pass> passesOverText();

} // namespace bpfhunt

#endif
