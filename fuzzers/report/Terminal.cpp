#include "fuzzers/report/Terminal.h"

#include "fuzzers/report/Comparison.h"
#include "fuzzers/report/Report.h"
#include "harness/support/Text.h"
#include "triage/bisect/Rejection.h"

#include "llvm/ADT/StringExtras.h"

#include <sys/ioctl.h>
#include <unistd.h>

namespace bpfhunt {

/// Plain lines come every 5 seconds at first, and every 10 minutes at last.
static constexpr double MinLineSeconds = 5, MaxLineSeconds = 600;

static double compiledPercent(const Tally &Count) {
  uint64_t Refused = 0;
  for (const auto &[Family, Number] : Count.FamilyRefusals)
    Refused += Number;
  return Count.Cases
             ? 100.0 * double(Count.Cases - Refused) / double(Count.Cases)
             : 100;
}

static size_t terminalColumns() {
  winsize Size = {};
  ioctl(STDERR_FILENO, TIOCGWINSZ, &Size);
  return Size.ws_col ? Size.ws_col : 80;
}

TerminalObserver::TerminalObserver()
    : Live(llvm::errs().is_displayed() &&
           StringRef(std::getenv("TERM")) != "dumb") {}

void TerminalObserver::clearLine() {
  if (std::exchange(LineShown, false))
    llvm::errs() << "\r\033[K";
}

void TerminalObserver::progress(const Progress &Now) {
  std::string Line = formatv(
      "{0:f0}s: {1}, {2:f0} cases/s, {3:f1}% compiled, {4}", Now.Seconds,
      plural(Now.Count.Cases, "case"), double(Now.Cases) / Now.Seconds,
      compiledPercent(Now.Count), plural(Now.Findings, "finding"));
  if (Now.Waiting)
    Line += formatv(", {0} to reduce", Now.Waiting);
  if (Now.ToReplay)
    Line = formatv("{0:f0}s: {1} to replay", Now.Seconds,
                   plural(Now.ToReplay, "known case"));
  // The clock starts again after the replay.
  if (Now.Seconds < LastLineSeconds)
    LastLineSeconds = 0;
  if (Live) {
    llvm::errs() << "\r" + Line.substr(0, terminalColumns() - 1) + "\033[K";
    LineShown = true;
  } else if (Now.Seconds - LastLineSeconds >=
             std::clamp(Now.Seconds / 5, MinLineSeconds, MaxLineSeconds)) {
    llvm::errs() << Line + "\n";
    LastLineSeconds = Now.Seconds;
  }
}

void TerminalObserver::found(const StoredFinding &F) {
  clearLine();
  llvm::errs() << formatv("{0} {1}: {2}\n", nameOf(F.State),
                          nameOf(F.What.Kind), oneLine(F.title()))
                      .str();
}

void printFindings(Store &Findings, raw_ostream &Out) {
  std::vector<StoredFinding> All = Findings.ranked();
  std::map<Status, uint64_t> ByStatus;
  if (!All.empty())
    Out << formatv("\n{0,-10} {1,-10} {2,6}  {3}\n", "STATUS", "KIND", "HITS",
                   "CAUSE");
  for (const StoredFinding &F : All) {
    ++ByStatus[F.State];
    Out << formatv("{0,-10} {1,-10} {2,6}  {3}\n", nameOf(F.State),
                   nameOf(F.What.Kind), F.hits(), oneLine(F.title()));
    if (!F.Reason.empty())
      Out.indent(30) << "not judged: " << oneLine(F.Reason) << "\n";
    if (mayBeVerifiersLimit(F.What, F.Shown.Releases))
      Out.indent(30) << VerifiersLimitNote << "\n";
    if (!F.Symptoms.empty())
      Out.indent(30) << "and " << plural(F.Symptoms.size(), "other symptom")
                     << "\n";
    if (F.State < Status::Known)
      Out.indent(30) << Findings.folderOf(F.name()) << "\n";
  }
  std::set<StringRef> Passing;
  for (const RunRecord &Run : Findings.summary().Runs)
    Passing.insert(Run.PassingCases.begin(), Run.PassingCases.end());
  for (StringRef Path : Passing)
    Out << formatv("{0,-10} {1,-10} {2,6}  {3}\n", nameOf(Status::Fixed), "-",
                   0, oneLine(Path));

  std::vector<std::string> Parts;
  for (const auto &[State, Number] : ByStatus)
    Parts.push_back(formatv("{0} {1}", Number, nameOf(State)));
  Tally Total = Findings.summary().total();
  printParagraphs(describeComparison(Total), Out);
  Out << formatv("\n{0} in {1:f0} CPU seconds, {2:f1}% compiled. {3} in {4}\n",
                 plural(Total.Cases, "case"), Total.CpuSeconds,
                 compiledPercent(Total),
                 All.empty() ? "No findings"
                             : "Findings: " + llvm::join(Parts, ", ") + ",",
                 Findings.folder());
  Out.flush();
  for (const std::string &Warning : warningsOn(Total))
    llvm::errs() << "bpfhunt: warning: " << Warning << "\n";
}

} // namespace bpfhunt
