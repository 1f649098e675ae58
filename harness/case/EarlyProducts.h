// A case cut short, so that its product comes from an earlier step.

#ifndef BPFHUNT_HARNESS_CASE_EARLYPRODUCTS_H
#define BPFHUNT_HARNESS_CASE_EARLYPRODUCTS_H

#include "harness/case/Case.h"

namespace bpfhunt {

/// The product is the preprocessed source, without line markers.
Case stopAfterPreprocessing(Case C);

/// The product is the text of the IR, before any pass has run.
Case stopBeforePasses(Case C);

/// Standard output has the declarations whose names hold \p Name.
Case stopAtSyntaxTree(Case C, StringRef Name);

/// The product is assembly.
Case stopAtAssembly(Case C);

/// Makes \p Clang write the text of the IR that its passes leave.
void emitIR(Command &Clang);

} // namespace bpfhunt

#endif
