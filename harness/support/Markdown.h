// Puts a compiler's or a user's text into Markdown so that it stays text.

#ifndef BPFHUNT_HARNESS_SUPPORT_MARKDOWN_H
#define BPFHUNT_HARNESS_SUPPORT_MARKDOWN_H

#include "harness/support/LLVM.h"
#include <string>

namespace bpfhunt {

/// One line, with every character that means something escaped.
std::string markdownText(StringRef Text);

/// A fenced block that nothing in \p Text can close.
std::string markdownBlock(StringRef Text, StringRef Language = "");

} // namespace bpfhunt

#endif
