#include "fuzzers/report/Plot.h"

namespace bpfhunt {

static constexpr double Left = 56, Right = 400, Top = 12, Bottom = 140;

std::string plotOverTime(StringRef Title, ArrayRef<PlotPoint> Points,
                         double CpuSeconds) {
  double Most = 1;
  for (const PlotPoint &P : Points) {
    Most = std::max(Most, P.Value);
    CpuSeconds = std::max(CpuSeconds, P.CpuSeconds);
  }
  CpuSeconds = std::max(CpuSeconds, 1.0);
  std::string Steps;
  for (const PlotPoint &P : Points)
    Steps += formatv("H{0:f1}V{1:f1}",
                     Left + (Right - Left) * P.CpuSeconds / CpuSeconds,
                     Bottom - (Bottom - Top) * P.Value / Most);
  return formatv(
      R"(<figure><figcaption>{0}</figcaption>
<svg viewBox="0 0 410 165" role="img" aria-label="{0}: {5:f0} after {6:f0} CPU seconds">
<path class="axis" d="M{1} {3}V{4}H{2}"/><path class="line" d="M{1} {4}{7}H{2}"/>
<text x="50" y="17">{5:f0}</text><text x="50" y="144">0</text>
<text x="{2}" y="158">{6:f0} CPU seconds</text></svg></figure>
)",
      Title, Left, Right, Top, Bottom, Most, CpuSeconds, Steps);
}

} // namespace bpfhunt
