// Reads the log of a failure that happened elsewhere.

#ifndef BPFHUNT_HARNESS_READERS_LOG_PASTEDLOG_H
#define BPFHUNT_HARNESS_READERS_LOG_PASTEDLOG_H

#include "harness/verdict/Verdict.h"

namespace bpfhunt {

/// The failures that \p Text tells of. It may have been through a terminal, a
/// CI service or an issue tracker.
std::vector<Finding> findingsInLog(StringRef Text);

} // namespace bpfhunt

#endif
