// What a campaign prints: a live line on a terminal, plain lines elsewhere, and
// a table at the end.

#ifndef BPFHUNT_FUZZERS_REPORT_TERMINAL_H
#define BPFHUNT_FUZZERS_REPORT_TERMINAL_H

#include "fuzzers/campaign/Campaign.h"

namespace bpfhunt {

class TerminalObserver : public Observer {
public:
  TerminalObserver();
  ~TerminalObserver() override { clearLine(); }

  void progress(const Progress &Now) override;
  void found(const StoredFinding &F) override;

private:
  void clearLine();

  bool Live;
  bool LineShown = false;
  double LastLineSeconds = 0;
};

/// The totals of the folder, and a row for each finding.
void printFindings(Store &Findings, raw_ostream &Out);

} // namespace bpfhunt

#endif
