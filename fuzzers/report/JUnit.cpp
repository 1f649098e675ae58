#include "fuzzers/report/Report.h"

namespace bpfhunt {

std::string writeJUnit(const RunFolder &Run) {
  std::string Cases;
  size_t Failures = 0, Skipped = 0;
  for (const StoredFinding &F : Run.Findings) {
    Cases += formatv(R"(  <testcase classname="{0}" name="{1}">)",
                     nameOf(F.What.Kind), escapeMarkup(F.fullCause()));
    if (needsAttention(F.State)) {
      ++Failures;
      Cases += formatv(R"(<failure type="{0}" message="{1}">{2}</failure>)",
                       nameOf(F.State), escapeMarkup(F.What.Detail),
                       escapeMarkup(F.Reduced));
    } else if (F.State != Status::Fixed) {
      ++Skipped;
      Cases += formatv(R"(<skipped message="{0}"/>)", nameOf(F.State));
    }
    Cases += "</testcase>\n";
  }
  Counts Unstored = Run.Totals.total().Unstored;
  for (const auto &[Finding, Hits] : Unstored)
    Cases += formatv(
        R"(  <testcase classname="check" name="{0}"><failure type="new"/></testcase>)"
        "\n",
        escapeMarkup(Finding));
  // A suite without tests counts as a failure for most readers.
  return formatv(R"(<?xml version="1.0" encoding="UTF-8"?>
<testsuite name="bpfhunt" tests="{0}" failures="{1}" errors="0" skipped="{2}">
  <testcase classname="run" name="campaign"><system-out>{3}</system-out></testcase>
{4}</testsuite>
)",
                 Run.Findings.size() + Unstored.size() + 1,
                 Failures + Unstored.size(), Skipped,
                 escapeMarkup(llvm::join(describeRun(Run), " ")), Cases);
}

} // namespace bpfhunt
