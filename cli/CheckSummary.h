// The end of a `check` of many files.

#ifndef BPFHUNT_CLI_CHECKSUMMARY_H
#define BPFHUNT_CLI_CHECKSUMMARY_H

#include "cli/FileVerdict.h"
#include "fuzzers/store/Summary.h"

namespace bpfhunt {

class CheckSummary {
public:
  void add(const FileVerdict &One);
  /// Findings are grouped by defect if they have been blamed.
  void print(raw_ostream &Out) const;

  Tally Count;
  unsigned Unreadable = 0;

private:
  struct Defect {
    std::string Title;
    std::vector<std::string> Files;
  };
  std::map<std::string, Defect> Defects;
};

} // namespace bpfhunt

#endif
