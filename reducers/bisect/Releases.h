// Which releases have a defect. Signatures hold offsets and wording that change
// from build to build, so this is also where two builds' findings are matched.

#ifndef BPFHUNT_REDUCERS_BISECT_RELEASES_H
#define BPFHUNT_REDUCERS_BISECT_RELEASES_H

#include "harness/verdict/Judge.h"

namespace bpfhunt {

enum class Standing {
  Bad,      ///< The defect shows.
  Good,     ///< The case compiles, and it does not.
  Declined, ///< The back end stops with a rightful diagnostic instead.
  Other,    ///< Another failure stops the compile, so nothing is known.
  Unjudged, ///< The release cannot read the case, or an oracle cannot judge it.
};

/// "bad", "good", "declined", "other" or "unjudged".
StringRef nameOf(Standing S);

struct ReleaseVerdict {
  Toolchain On;
  Standing Is = Standing::Unjudged;
  /// The signature that the release shows, if any, or its reason for refusing.
  std::string Note;
};

/// The finding of \p V that stands for \p F, which another build showed, or
/// null.
const Finding *counterpartOf(const Finding &F, const Verdict &V);

/// Whether the toolchain of \p J has \p F. Only its kind and its signature
/// count.
Expected<ReleaseVerdict> judgeRelease(Judge &J, const Case &C, const Finding &F,
                                      double CpuSeconds = HangSeconds);

/// A judge for each of several toolchains, to be kept from case to case.
class ReleaseMatrix {
public:
  /// Those that cannot compile for BPF are left out.
  static Expected<ReleaseMatrix>
  create(ArrayRef<Toolchain> Toolchains = installedToolchains());

  /// In the order of the toolchains. A hang costs \p CpuSeconds on each.
  Expected<std::vector<ReleaseVerdict>> judge(const Case &C, const Finding &F,
                                              double CpuSeconds = HangSeconds);

  ArrayRef<std::unique_ptr<Judge>> judges() const { return Judges; }

private:
  std::vector<std::unique_ptr<Judge>> Judges;
};

/// "9, 13-16, 19": the releases that stand so. A range has no gaps.
std::string listReleases(ArrayRef<ReleaseVerdict> Row, Standing Is);

/// "broke in 18, fixed in 21", as far as \p Row shows it.
std::string describeHistory(ArrayRef<ReleaseVerdict> Row);

} // namespace bpfhunt

#endif
