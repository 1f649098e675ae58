// The plots of a run, as inline SVG.

#ifndef BPFHUNT_FUZZERS_REPORT_PLOT_H
#define BPFHUNT_FUZZERS_REPORT_PLOT_H

#include "fuzzers/store/Store.h"

namespace bpfhunt {

/// How many cases the shards had judged together when each had used this much
/// CPU time.
double casesJudgedBy(const Summary &Totals, double CpuSeconds);

/// Findings and coverage are drawn over the cases judged, and not over time, so
/// that a pause for reducing does not look like a search that finds nothing.
/// Empty if the run has no timeline.
std::string plotsOf(const RunFolder &Run);

} // namespace bpfhunt

#endif
