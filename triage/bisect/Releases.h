// Which releases have a defect.

#ifndef BPFHUNT_TRIAGE_BISECT_RELEASES_H
#define BPFHUNT_TRIAGE_BISECT_RELEASES_H

#include "harness/judge/Judge.h"

namespace bpfhunt {

enum class Standing {
  Bad,      ///< The defect shows.
  Good,     ///< The oracle that would show it judges the case, and it does not.
  Declined, ///< The back end stops with a rightful diagnostic instead.
  Other,    ///< Another failure may hide it, so nothing is known.
  Unjudged, ///< The release cannot read the case, or an oracle cannot judge it.
};

/// "bad", "good", "declined", "other" or "unjudged".
StringRef nameOf(Standing S);

struct ReleaseVerdict {
  Toolchain On;
  Standing Kind = Standing::Unjudged;
  /// The signature that the release shows, if any, or its reason for refusing.
  std::string Note;

  /// An installed release is known by its number, and has no Build here.
  bool isOwnBuild() const { return !On.Build.empty(); }
  /// "22", or "22 (build 1f0c94d2)".
  std::string label() const;
};

/// Whether the toolchain of \p J has \p F.
Expected<ReleaseVerdict> judgeRelease(Judge &J, const Case &C, const Finding &F,
                                      double CpuSeconds = HangSeconds);

/// A judge for each of several toolchains, to be kept from case to case.
class ReleaseMatrix {
public:
  /// The installed releases that can compile for BPF, and those of \p Own that
  /// are other builds. Each of these follows the release that it is of.
  static Expected<ReleaseMatrix> create(ArrayRef<Toolchain> Own);
  /// Exactly \p Toolchains, which listToolchains() gave.
  static Expected<ReleaseMatrix> createFor(ArrayRef<Toolchain> Toolchains);
  /// The toolchains of create(), before any of them is started.
  static Expected<std::vector<Toolchain>>
  listToolchains(ArrayRef<Toolchain> Own);

  /// Oldest first. A hang costs \p CpuSeconds on each toolchain. Those that
  /// \p Earlier has are not tried again, and its releases that are not
  /// installed are kept.
  Expected<std::vector<ReleaseVerdict>>
  judge(const Case &C, const Finding &F, double CpuSeconds = HangSeconds,
        ArrayRef<ReleaseVerdict> Earlier = {});

  ArrayRef<std::unique_ptr<Judge>> judges() const { return Judges; }

private:
  std::vector<std::unique_ptr<Judge>> Judges;
};

/// The entry of \p Row for \p T, a toolchain of a matrix, or null.
const ReleaseVerdict *findRelease(ArrayRef<ReleaseVerdict> Row,
                                  const Toolchain &T);

/// "9, 13-16, 19": the releases that stand so. A range has no gaps.
std::string listReleases(ArrayRef<ReleaseVerdict> Row, Standing Kind);

/// "broke in 18, fixed in 21", as far as \p Row shows it.
std::string describeHistory(ArrayRef<ReleaseVerdict> Row);

} // namespace bpfhunt

#endif
