// The findings of `check` as a run's folder, so that `report` and `--known`
// serve a project's own files as they do a campaign.

#ifndef BPFHUNT_CLI_CHECKEDRUN_H
#define BPFHUNT_CLI_CHECKEDRUN_H

#include "cli/FileVerdict.h"
#include "fuzzers/hits/Known.h"
#include "fuzzers/store/Store.h"
#include "harness/support/Files.h"

#include <mutex>

namespace bpfhunt {

/// Thread-safe.
class CheckedRun {
public:
  /// With an empty \p Folder, nothing is kept. The builds of \p J are
  /// identified.
  static Expected<std::unique_ptr<CheckedRun>> open(StringRef Folder, Judge &J,
                                                    const KnownCases &Known);

  Error addKnown(Judge &J, const KnownCase &K);
  /// Stores each finding that is not stored yet, reduced, and sets its status
  /// in \p File.
  Error add(Judge &J, FileVerdict &File);
  /// Prints the table of findings too, if they are kept and the check \p
  /// IsWhole.
  Error finish(const Tally &Count, bool IsWhole, raw_ostream &Out);

private:
  CheckedRun(std::unique_ptr<ScratchFolder> Scratch, Store Findings,
             RunRecord Record)
      : Scratch(std::move(Scratch)), Findings(std::move(Findings)),
        Record(std::move(Record)) {
    for (const auto &[Name, F] : this->Findings.findings())
      if (F.hits())
        Earlier.insert(Name);
  }
  Expected<std::string> store(Judge &J, const Case &C, const Finding &Blamed);

  std::unique_ptr<ScratchFolder> Scratch;
  std::mutex Lock;
  Store Findings;
  RunRecord Record;
  /// For the identity and signature of each unreduced finding, the name that it
  /// came down to.
  std::map<std::string, std::string> ReducedTo;
  /// The findings that files of an earlier check showed, and none of this one.
  std::set<std::string> Earlier;
};

} // namespace bpfhunt

#endif
