#include "fuzzers/report/Terminal.h"

#include "fuzzers/report/Commands.h"
#include "fuzzers/report/Comparison.h"
#include "fuzzers/report/Report.h"
#include "fuzzers/store/Ranking.h"
#include "harness/support/Text.h"

#include "llvm/ADT/StringExtras.h"

#include <sys/ioctl.h>
#include <unistd.h>

namespace bpfhunt {

/// Plain lines come every 5 seconds at first, and every 10 minutes at last.
static constexpr double MinLineSeconds = 5, MaxLineSeconds = 600;
static constexpr const char *RowFormat = "{0,3}  {1,-10} {2,-10} {3,5}  ";

static double compiledPercent(const Tally &Count) {
  uint64_t Refused = 0;
  for (const auto &[Name, Number] : Count.Verdicts)
    if (Name == nameOf(Outcome::Unsupported) ||
        Name == nameOf(Outcome::Invalid))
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

static bool isLive() {
  return llvm::errs().is_displayed() &&
         StringRef(std::getenv("TERM")) != "dumb";
}

TerminalObserver::TerminalObserver() : Live(isLive()) {}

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
  llvm::errs() << nameOf(F.State).str() + " " + oneLine(F.kindAndTitle()) +
                      "\n";
}

void printAssessing(size_t Done, size_t All) {
  if (isLive())
    llvm::errs() << (Done < All ? formatv("\rRanking: {0} of {1}\033[K", Done,
                                          plural(All, "finding"))
                                      .str()
                                : "\r\033[K");
  else if (!Done)
    llvm::errs() << "Ranking " << plural(All, "finding") << "\n";
}

static void printHeading(raw_ostream &Out) {
  Out << formatv(RowFormat, "#", "STATUS", "KIND", "HITS")
      << "TITLE [WHY IT RANKS HERE]\n";
}

static void printRow(size_t Number, const StoredFinding &F, raw_ostream &Out) {
  std::string Why = rankOf(F).brief();
  if (!F.Symptoms.empty())
    Why += ", " + plural(F.Symptoms.size(), "other symptom");
  if (!F.IsReduced)
    Why += ", not reduced";
  if (!F.Reason.empty())
    Why = "not judged: " + F.Reason;
  std::string Line =
      formatv(RowFormat, Number, nameOf(F.State), nameOf(F.What.Kind), F.hits())
          .str() +
      oneLine(F.title()) + " [" + oneLine(Why) + "]";
  // The first ten keep their reasons, even if the terminal has to wrap them.
  if (Out.is_displayed() && Number > TopFindings &&
      Line.size() > terminalColumns())
    Line = oneLine(Line, std::max<size_t>(terminalColumns(), 60) - 4);
  Out << Line << "\n";
}

static void printTable(const RunFolder &Run, raw_ostream &Out) {
  if (!Run.Findings.empty()) {
    Out << "\n";
    printHeading(Out);
  }
  size_t Folded = 0;
  for (auto [Index, F] : llvm::enumerate(Run.Findings)) {
    // They would push the rest off the screen.
    if (Index >= TopFindings && F.State == Status::Known &&
        Out.is_displayed()) {
      ++Folded;
      continue;
    }
    Out << (Index == TopFindings ? "\n" : "");
    printRow(Index + 1, F, Out);
  }
  if (Folded)
    Out << "     and " << plural(Folded, "more known finding") << "\n";
  std::set<StringRef> Passing = passingCasesOf(Run);
  if (Passing.size() > TopFindings && Out.is_displayed()) {
    Out << "     and " << plural(Passing.size(), "known case")
        << " that pass here\n";
    return;
  }
  for (StringRef Path : Passing)
    Out << formatv(RowFormat, "", nameOf(Status::Fixed), "-", 0)
        << oneLine(Path) << "\n";
}

static void printNextCommands(const RunFolder &Run, raw_ostream &Out) {
  if (Run.Findings.empty())
    return;
  std::string Program = programName(/*FromAnywhere=*/false);
  Out << "\nNext, write the page that shows each finding:\n  "
      << joinWords({Program, "report", Run.Path}) << "\n";
  const StoredFinding &First = Run.Findings.front();
  if (!needsAttention(First.State))
    return;
  std::vector<std::string> Words = exportCommand(Program, Run, First);
  Words.push_back(findingFolder(Run.Path, First.name()));
  Out << "Or turn the first into a bug report and a regression test:\n  "
      << joinWords(Words) << "\n";
}

static void printTotals(const RunFolder &Run, raw_ostream &Out) {
  std::map<Status, uint64_t> ByStatus;
  for (const StoredFinding &F : Run.Findings)
    ++ByStatus[F.State];
  std::vector<std::string> Parts;
  for (const auto &[State, Number] : ByStatus)
    Parts.push_back(formatv("{0} {1}", Number, nameOf(State)));
  Tally Total = Run.Totals.total();
  printParagraphs(describeComparison(Total), Out);
  Out << formatv("\n{0} in {1:f0} CPU seconds, {2:f1}% compiled. {3} in {4}\n",
                 plural(Total.Cases, "case"), Total.CpuSeconds,
                 compiledPercent(Total),
                 Parts.empty() ? "No findings"
                               : "Findings: " + llvm::join(Parts, ", ") + ",",
                 Run.Path);
  Out.flush();
}

void printNews(Store &Findings, raw_ostream &Out) {
  RunFolder Run{Findings.summary(), Findings.ranked(), {}, Findings.folder()};
  RunFolder News = Run;
  std::erase_if(News.Findings, [](const StoredFinding &F) {
    return F.State == Status::Known;
  });
  printTable(News, Out);
  printTotals(Run, Out);
  if (!Findings.needsAttention())
    Out << "Nothing is new.\n";
}

void printFindings(Store &Findings, raw_ostream &Out) {
  RunFolder Run{Findings.summary(), Findings.ranked(), {}, Findings.folder()};
  printTable(Run, Out);
  printTotals(Run, Out);
  for (const std::string &Warning : warningsOn(Run.Totals.total()))
    llvm::errs() << "bpfhunt: warning: " << Warning << "\n";
  printNextCommands(Run, Out);
  Out.flush();
}

} // namespace bpfhunt
