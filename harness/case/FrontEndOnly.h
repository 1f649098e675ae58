// A C case cut short, so that its product comes from clang's front end.

#ifndef BPFHUNT_HARNESS_CASE_FRONTENDONLY_H
#define BPFHUNT_HARNESS_CASE_FRONTENDONLY_H

#include "harness/case/Case.h"

namespace bpfhunt {

/// The product is the preprocessed source, without line markers.
Case stopAfterPreprocessing(Case C);

/// The product is the text of the IR, before any pass has run.
Case stopBeforePasses(Case C);

} // namespace bpfhunt

#endif
