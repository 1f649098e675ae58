// Takes out of clang's IR what a test has no need of.

#ifndef BPFHUNT_TRIAGE_EXPORT_TIDY_H
#define BPFHUNT_TRIAGE_EXPORT_TIDY_H

#include "harness/case/Case.h"

namespace bpfhunt {

/// \p C without each sort of attribute, hint and metadata that \p Shows holds
/// without. No step makes anything undefined that was defined, and older
/// releases can read more of what is left.
Case tidy(Case C, function_ref<bool(const Case &)> Shows);

/// \p C without only what the code generator pays no heed to.
Case tidyHints(Case C);

/// The IR \p Source with an empty line between its parts, and with its metadata
/// numbered in order.
std::string spaced(StringRef Source);

} // namespace bpfhunt

#endif
