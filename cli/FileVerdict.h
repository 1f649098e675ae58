// What `check` concludes about one file, and how that is printed.

#ifndef BPFHUNT_CLI_FILEVERDICT_H
#define BPFHUNT_CLI_FILEVERDICT_H

#include "fuzzers/store/StoredFinding.h"
#include "harness/judge/Judge.h"
#include "harness/machines/kernel/KernelVerdict.h"

namespace bpfhunt {

struct FileVerdict {
  std::string File;
  /// The first way to compile it that has a finding, or else the first.
  Case Input;
  /// On all the ways together.
  Verdict Result;
  std::optional<KernelVerdict> Kernel;
  struct Way {
    Case Input;
    /// Set once the finding is stored.
    std::optional<Status> State;
  };
  /// For each finding, the first way that shows it.
  std::vector<Way> Ways;
  bool HasSeveralWays = false;
  /// Why each RUN line that compiles something was not followed.
  std::vector<std::string> Unfollowed;
  /// For standard error.
  std::vector<std::string> Remarks;

  /// Takes in all of \p Other but its findings and its refusal.
  void merge(const Verdict &Other);
  void printText(bool WithCauses, raw_ostream &Out) const;
  void printJson(bool WithCauses, raw_ostream &Stream) const;
};

} // namespace bpfhunt

#endif
