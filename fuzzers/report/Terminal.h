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

/// Tells how far assessFindings() is.
void printAssessing(size_t Done, size_t All);

/// A line for each finding, the totals of the folder, and what to type next.
void printFindings(Store &Findings, raw_ostream &Out);

/// The same without the known findings, the warnings and what to type next.
void printNews(Store &Findings, raw_ostream &Out);

} // namespace bpfhunt

#endif
