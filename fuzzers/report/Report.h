// A run's folder as a page, as Markdown and as JUnit XML.

#ifndef BPFHUNT_FUZZERS_REPORT_REPORT_H
#define BPFHUNT_FUZZERS_REPORT_REPORT_H

#include "fuzzers/store/Store.h"

namespace bpfhunt {

/// How many findings a reader is asked to look at first.
constexpr size_t TopFindings = 10;

/// One file that needs no other, and no network. If it \p IsInFolder of the
/// run, its commands still work after that folder is moved.
std::string writeHtml(const RunFolder &Run, bool IsInFolder);
/// A table of all findings, and the source of those that need attention.
std::string writeMarkdown(const RunFolder &Run);
/// A test for each finding, which fails if that is new or back again.
std::string writeJUnit(const RunFolder &Run);

/// "2 new, 14 known".
std::string countByStatus(const RunFolder &Run);
/// The compiler, the date, the cases and the CPU time, and what is missing.
std::vector<std::string> describeRun(const RunFolder &Run);

/// The known cases that pass, and that name no finding to call fixed.
std::set<StringRef> passingCasesOf(const RunFolder &Run);
/// "2026-03-01 22:15 UTC", when the first shard started; empty if unknown.
std::string dateOf(const RunFolder &Run);
/// "7", or "7, 8" for shards with seeds of their own; empty if no case was
/// generated.
std::string seedsOf(const RunFolder &Run);
/// The shards that are missing or unfinished, and warningsOn() the totals.
std::vector<std::string> gapsOf(const RunFolder &Run);

/// \p Text as the content or an attribute of an HTML or XML element.
std::string escapeMarkup(StringRef Text);

/// A sentence for each oracle that was skipped on more than a few percent of
/// the cases that it applies to, and for the hits and findings that no stored
/// finding tells of.
std::vector<std::string> warningsOn(const Tally &Count);

} // namespace bpfhunt

#endif
