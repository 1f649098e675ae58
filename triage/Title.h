// What a finding is called where a person reads it.

#ifndef BPFHUNT_TRIAGE_TITLE_H
#define BPFHUNT_TRIAGE_TITLE_H

#include "harness/verdict/Finding.h"

namespace bpfhunt {

/// One line that says what is wrong, in the backend's terms, and holds no
/// address. It says more once \p F has been blamed. It is plain text, and no
/// identity: two defects may share a title.
std::string titleOf(const Finding &F);

} // namespace bpfhunt

#endif
