#include "fuzzers/report/Comparison.h"
#include "fuzzers/report/HtmlFinding.h"
#include "fuzzers/report/PageAssets.h"
#include "fuzzers/report/Plot.h"
#include "fuzzers/report/Report.h"
#include "fuzzers/store/Ranking.h"
#include "harness/support/Text.h"

namespace bpfhunt {

/// More would push the rest of the overview off the first screen.
static constexpr size_t MaxFixFirst = 5;

static void printList(ArrayRef<std::string> Items, raw_ostream &Out) {
  if (Items.empty())
    return;
  Out << "<ul>";
  for (StringRef Item : Items)
    Out << "<li>" << escapeMarkup(Item);
  Out << "</ul>\n";
}

static void printFacts(const RunFolder &Run, raw_ostream &Out) {
  if (Run.Totals.Runs.empty())
    return;
  const RunRecord &First = Run.Totals.Runs.front();
  Tally Total = Run.Totals.total();
  std::pair<StringRef, std::string> Facts[] = {
      {"Date", dateOf(Run)},
      {"Compiler", nameOfBuild(First.Tools)},
      {"Baseline", First.Baseline ? nameOfBuild(*First.Baseline) : ""},
      {"Seed", seedsOf(Run)},
      {"Judged", formatv("{0} in {1:f0} CPU seconds",
                         plural(Total.Cases, "case"), Total.CpuSeconds)}};
  Out << "<dl>";
  for (const auto &[Name, Value] : Facts)
    if (!Value.empty())
      Out << "<div><dt>" << Name << "<dd>" << escapeMarkup(Value) << "</div>";
  Out << "</dl>\n";
}

static void printChanges(const RunFolder &Run, raw_ostream &Out) {
  std::map<Status, uint64_t> ByStatus;
  uint64_t Regressions = 0;
  for (const StoredFinding &F : Run.Findings) {
    ++ByStatus[F.State];
    Regressions += F.State != Status::Fixed && rankOf(F).IsRegression;
  }
  Out << "<h2>What changed</h2>\n<ul>";
  static constexpr std::pair<Status, StringRef> Meanings[] = {
      {Status::New, "no known case has the same cause"},
      {Status::BackAgain, "fixed on an earlier night, and failing now"},
      {Status::Fixed, "known, and passing now"},
      {Status::Flaky, "failing on some tries only"},
      {Status::Known, "failing as before"}};
  if (!ByStatus[Status::New] && !ByStatus[Status::BackAgain])
    Out << "<li>Nothing is new.";
  for (auto [State, Meaning] : Meanings)
    if (ByStatus[State])
      Out << formatv(R"(<li><a href="?status={0}#findings">{1} {0}</a>: {2})",
                     nameOf(State), ByStatus[State], Meaning);
  if (Regressions)
    Out << formatv(R"(<li><a href="?regression=on#findings">{0}</a> among )"
                   "them: absent from a baseline or an earlier release",
                   plural(Regressions, "regression"));
  for (StringRef Path : passingCasesOf(Run))
    Out << "<li>The known case " << escapeMarkup(Path) << " passes now";
  Out << "</ul>\n";

  if (llvm::none_of(Run.Totals.Runs,
                    [](const RunRecord &One) {
                      return One.KnownCases || One.Baseline;
                    }) &&
      !Run.Findings.empty() &&
      llvm::none_of(Run.Findings, std::mem_fn(&StoredFinding::Carried)))
    Out << "<p><small>The run had neither <code>--known</code> nor "
           "<code>--against</code>, so everything that it found is "
           "new.</small></p>\n";
  for (const Paragraph &P : describeComparison(Run.Totals.total())) {
    Out << "<p>" << escapeMarkup(P.Text) << "</p>\n";
    printList(P.Items, Out);
  }
  for (StringRef Gap : gapsOf(Run))
    Out << R"(<p class="gap">)" << escapeMarkup(Gap) << "</p>\n";
}

static void printFixFirst(const RunFolder &Run, raw_ostream &Out) {
  if (Run.Findings.empty() || Run.Findings.front().State == Status::Fixed)
    return;
  Out << "<h2>Fix first</h2>\n<ol id=\"first\">";
  for (const StoredFinding &F : ArrayRef(Run.Findings).take_front(MaxFixFirst))
    if (F.State != Status::Fixed)
      Out << formatv(R"(<li>{0}<a href="#{1}">{2}</a><br><small>{3}</small>)",
                     htmlTagsOf(F), F.name(), escapeMarkup(F.title()),
                     escapeMarkup(rankOf(F).explanation()))
          << "\n";
  Out << "</ol>\n";
}

static void printChoice(StringRef Name, const std::set<StringRef> &Values,
                        raw_ostream &Out) {
  Out << formatv(R"(<label>{0} <select name="{0}"><option value="">any)", Name);
  for (StringRef Value : Values)
    Out << "<option>" << Value;
  Out << "</select></label>\n";
}

static void printFindingList(const RunFolder &Run, raw_ostream &Out) {
  if (Run.Findings.empty())
    return;
  std::set<StringRef> Kinds, States;
  for (const StoredFinding &F : Run.Findings) {
    Kinds.insert(nameOf(F.What.Kind));
    States.insert(nameOf(F.State));
  }
  Out << R"(<h2 id="findings">All findings, the most urgent first</h2>
<form role="search" autocomplete="off">
<label>words <input name="words" type="search"></label>
)";
  printChoice("kind", Kinds, Out);
  printChoice("status", States, Out);
  Out << R"(<label><input name="regression" type="checkbox"> regressions</label>
<output name="shown"></output></form>
)";
  for (auto [Index, F] : llvm::enumerate(Run.Findings))
    printHtmlFinding(Run, F, Index + 1, Out);
}

static void printHits(const Counts &BySignature, StringRef Why,
                      raw_ostream &Out) {
  uint64_t All = 0;
  std::vector<std::string> Items;
  for (const auto &[Signature, Hits] : BySignature) {
    All += Hits;
    Items.push_back(plural(Hits, "hit") + ": " + Signature);
  }
  if (!All)
    return;
  Out << "<details><summary>" << plural(All, "hit") << " that " << Why
      << "</summary>";
  printList(Items, Out);
  Out << "</details>\n";
}

static void printSkipped(const RunFolder &Run, raw_ostream &Out) {
  Tally Total = Run.Totals.total();
  std::vector<std::string> Items;
  auto Add = [&](uint64_t Number, StringRef Noun, const Twine &What) {
    if (Number)
      Items.push_back((plural(Number, Noun) + ": " + What).str());
  };
  Add(Total.Skipped, "case",
      "left out, since their features keep hitting stored findings");
  Add(Total.Verdicts[nameOf(Outcome::Unsupported).str()], "case",
      "rightly refused by the compiler");
  Add(Total.Verdicts[nameOf(Outcome::Invalid).str()], "case", "invalid");
  for (const auto &[Key, Cases] : Total.OracleSkips) {
    auto [Oracle, Reason] = StringRef(Key).split(": ");
    Add(Cases, "case", "the oracle '" + Oracle + "' was skipped: " + Reason);
  }
  Out << R"(<h2 id="skipped">What was skipped</h2>)";
  if (Items.empty() && Total.Unconfirmed.empty() && Total.Unexamined.empty())
    Out << "<p>Nothing. Every oracle judged every case that it applies "
           "to.</p>\n";
  printList(Items, Out);
  printHits(Total.Unconfirmed, "the stock compiler or the host did not confirm",
            Out);
  printHits(Total.Unexamined, "there was no time to examine", Out);
}

static void printFamilies(const RunFolder &Run, raw_ostream &Out) {
  Tally Total = Run.Totals.total();
  if (Total.Families.empty())
    return;
  Counts Found;
  for (const StoredFinding &F : Run.Findings)
    Found[F.Family] += !F.Carried;
  Out << R"(<div class="wide" tabindex="0"><table><tr><th>Family<th>Cases)"
         "<th>Refused<th>With a finding<th>Seconds<th>New findings\n";
  for (const auto &[Name, Cases] : Total.Families)
    Out << formatv("<tr><td>{0}<td>{1}<td>{2}<td>{3}<td>{4:f0}<td>{5}\n",
                   escapeMarkup(Name), Cases, Total.FamilyRefusals[Name],
                   Total.FamilyHits[Name], Total.FamilySeconds[Name],
                   Found[Name]);
  Out << "</table></div>\n";
}

std::string writeHtml(const RunFolder &Run, bool IsInFolder) {
  std::string Text;
  llvm::raw_string_ostream Out(Text);
  Out << formatv(R"(<!DOCTYPE html>
<html lang="en"{2}><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>bpfhunt: {0}</title><style>{1}</style>
<main><h1>bpfhunt: {0}</h1>
)",
                 countByStatus(Run), PageStyle,
                 IsInFolder ? " data-in-folder" : "");
  printFacts(Run, Out);
  Out << R"(<nav><a href="#skipped">What was skipped</a>)"
      << (Run.Findings.empty() ? ""
                               : R"( <a href="#findings">All findings</a>)")
      << "</nav>\n";
  printChanges(Run, Out);
  printFixFirst(Run, Out);
  printFindingList(Run, Out);
  printSkipped(Run, Out);
  if (std::string Plots = plotsOf(Run); !Plots.empty()) {
    Out << "<h2>The search</h2>\n" << Plots;
    printFamilies(Run, Out);
  }
  Out << "</main><script>" << PageScript << "</script>\n</html>\n";
  return Text;
}

} // namespace bpfhunt
