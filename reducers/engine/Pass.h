// A reduction pass numbers the things that it could simplify in a case, and
// builds the case with any run of them simplified. The search does the rest.

#ifndef BPFHUNT_REDUCERS_ENGINE_PASS_H
#define BPFHUNT_REDUCERS_ENGINE_PASS_H

#include "harness/case/Case.h"

#include <functional>

namespace bpfhunt {

/// The search works from the last unit to the first, so a unit should follow
/// those that it contains or uses.
struct Proposal {
  size_t Units = 0;
  /// The case with units [Begin, End) simplified, or nothing if none of them is
  /// worth a compile. It may refer to the case that the pass was given.
  std::function<std::optional<Case>(size_t Begin, size_t End)> Build;
};

/// What an edit may do to a program, from the least to the most.
enum class Effect {
  /// Every CALL still returns what it did.
  KeepsMeaning,
  Rewrites,
};

enum class Pace {
  /// Most units can go, so many are tried at once from the start.
  Bulk,
  /// One at a time, and more after each success.
  Steady,
  /// Steady, and seldom worth its compiles: only for a thorough search.
  Slow,
};

struct Pass {
  StringRef Name;
  Proposal (*Propose)(const Case &);
  Effect Does;
  Pace Goes;
};

/// A proposal of one unit.
inline Proposal proposeSource(const Case &C, std::string Source) {
  return {Source != C.Source, [&C, Source = std::move(Source)](size_t, size_t) {
            return C.withSource(Source);
          }};
}

} // namespace bpfhunt

#endif
