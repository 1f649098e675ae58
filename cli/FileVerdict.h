// What `check` concludes about one file, and how that is printed.

#ifndef BPFHUNT_CLI_FILEVERDICT_H
#define BPFHUNT_CLI_FILEVERDICT_H

#include "harness/judge/Judge.h"
#include "harness/machines/kernel/KernelVerdict.h"

namespace bpfhunt {

struct FileVerdict {
  StringRef File;
  /// The first way to compile it that has a finding, or else the first.
  Case Input;
  /// On all the ways together.
  Verdict Result;
  std::optional<KernelVerdict> Kernel;
  /// If there are several ways, the first that shows each finding.
  std::vector<std::string> Runs;

  /// Takes in all of \p Other but its findings and its refusal.
  void merge(const Verdict &Other);
  void printText(bool WithCauses, raw_ostream &Out) const;
  void printJson(bool WithCauses, raw_ostream &Stream) const;
};

} // namespace bpfhunt

#endif
