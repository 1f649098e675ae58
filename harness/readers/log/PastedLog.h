// Reads the log of a failure that happened elsewhere.

#ifndef BPFHUNT_HARNESS_READERS_LOG_PASTEDLOG_H
#define BPFHUNT_HARNESS_READERS_LOG_PASTEDLOG_H

#include "harness/verdict/Verdict.h"

namespace bpfhunt {

/// The failure that \p Text tells of, if any. It may have been through a
/// terminal, a CI service or an issue tracker.
std::optional<Finding> findingInLog(StringRef Text);

} // namespace bpfhunt

#endif
