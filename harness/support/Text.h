// Small text operations for reading logs and writing messages.

#ifndef BPFHUNT_HARNESS_SUPPORT_TEXT_H
#define BPFHUNT_HARNESS_SUPPORT_TEXT_H

#include "harness/support/LLVM.h"

#include <string>

namespace bpfhunt {

/// The lines of \p Text, without their ends.
SmallVector<StringRef, 0> splitLines(StringRef Text);

/// What lies between the first \p Open and the next \p Close, or the end.
/// Empty if there is no \p Open.
StringRef between(StringRef Text, StringRef Open, StringRef Close);

bool containsAny(StringRef Text, ArrayRef<StringRef> Parts);

/// \p Text as one line of valid UTF-8 with no control characters, cut to about
/// \p Length bytes.
std::string oneLine(StringRef Text, size_t Length = 300);

/// "1 finding", "2 findings".
std::string plural(uint64_t Count, StringRef Noun);

} // namespace bpfhunt

#endif
