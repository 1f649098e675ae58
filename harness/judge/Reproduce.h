// From what a user names on the command line to a case that fails.

#ifndef BPFHUNT_HARNESS_JUDGE_REPRODUCE_H
#define BPFHUNT_HARNESS_JUDGE_REPRODUCE_H

#include "harness/judge/Judge.h"

namespace bpfhunt {

struct Reproduction {
  Case Input;
  /// The finding that was asked for comes first. There may be none.
  Verdict Result;
  /// What the user should be told about the choice of flags; often empty.
  std::string Remark;
};

/// Whether \p Wanted is the kind of \p F or a part of its signature.
bool matches(const Finding &F, StringRef Wanted);

struct ReproduceOptions {
  /// What followed `--`.
  ArrayRef<std::string> Flags;
  /// Only findings that match this count. A finding's folder supplies its own
  /// preference.
  StringRef Wanted;
  /// Whether to try other flags on a file that names none and passes.
  bool TryOtherFlags = true;
  /// Those of --oracles. The result asks only for the one that its finding
  /// needs.
  ArrayRef<std::string> Oracles;
};

/// Loads the inputs of \p Path, and judges each way to compile it until one has
/// a finding. If none has, the result is the first that could be judged, or
/// else the first.
Expected<Reproduction> reproduce(Judge &J, StringRef Path,
                                 const ReproduceOptions &Options = {});

} // namespace bpfhunt

#endif
