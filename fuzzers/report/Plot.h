// A step plot as inline SVG.

#ifndef BPFHUNT_FUZZERS_REPORT_PLOT_H
#define BPFHUNT_FUZZERS_REPORT_PLOT_H

#include "harness/support/LLVM.h"
#include <string>

namespace bpfhunt {

struct PlotPoint {
  double CpuSeconds;
  double Value;
};

/// \p Points are in the order of time. The plot reaches to \p CpuSeconds.
std::string plotOverTime(StringRef Title, ArrayRef<PlotPoint> Points,
                         double CpuSeconds);

} // namespace bpfhunt

#endif
