#include "fuzzers/report/Comparison.h"
#include "fuzzers/report/PageAssets.h"
#include "fuzzers/report/Plot.h"
#include "fuzzers/report/Report.h"
#include "harness/support/Text.h"
#include "triage/export/BugReport.h"

#include "triage/bisect/Rejection.h"

namespace bpfhunt {

/// A case that fails by its size would make the page slow.
static constexpr size_t MaxBlockBytes = 16 * 1024;
/// New findings are shown open if there are no more than this.
static constexpr size_t MaxOpen = 5;

static void printBlock(StringRef Heading, StringRef Text, raw_ostream &Out) {
  if (!Text.empty())
    Out << "<h3>" << Heading << "</h3><pre>"
        << escapeMarkup(Text.take_front(MaxBlockBytes))
        << (Text.size() > MaxBlockBytes ? "\n[...]" : "") << "</pre>\n";
}

static void printSentence(StringRef Heading, StringRef Text, raw_ostream &Out) {
  if (!Text.empty())
    Out << "<h3>" << Heading << "</h3><p>" << escapeMarkup(Text) << "</p>\n";
}

static void printReleases(ArrayRef<ReleaseVerdict> Row, raw_ostream &Out) {
  if (Row.empty())
    return;
  Out << "<h3>Releases</h3><div style=\"overflow:auto\"><table><tr>";
  for (const ReleaseVerdict &V : Row)
    Out << "<th>" << escapeMarkup(V.label());
  Out << "<tr>";
  for (const ReleaseVerdict &V : Row)
    Out << formatv(R"(<td class="{0}" title="{1}">{0})", nameOf(V.Kind),
                   escapeMarkup(V.Note));
  Out << "</table></div>\n";
}

static void printFinding(const StoredFinding &F, bool Open, raw_ostream &Out) {
  Out << formatv(
      R"(<details class="finding" id="{0}" data-kind="{1}" data-status="{2}"{3}>
<summary><span class="tag {2}">{2}</span><span class="tag">{1}</span>{4}
<small>{5}</small></summary><div>
)",
      F.name(), nameOf(F.What.Kind), nameOf(F.State), Open ? " open" : "",
      escapeMarkup(F.title()), plural(F.hits(), "hit"));
  printSentence("Note", F.Users.Note, Out);
  for (StringRef Link : splitLines(F.Users.Link))
    if (Link.starts_with("https://") || Link.starts_with("http://"))
      Out << formatv("<p><a href=\"{0}\">{0}</a></p>\n", escapeMarkup(Link));
    else
      printSentence("Link", Link, Out);
  printBlock(F.IsReduced ? "Reduced case" : "Case, not yet reduced", F.Reduced,
             Out);
  printSentence("Expected", expectationOf(F.What), Out);
  auto [Actual, Steps] = StringRef(F.What.Detail).split('\n');
  printSentence("Actual", Actual, Out);
  printBlock("Last instructions", Steps, Out);
  if (mayBeVerifiersLimit(F.What, F.Shown.Releases))
    printSentence("Doubt", VerifiersLimitNote, Out);
  if (isCompileFailure(F.What.Kind))
    printBlock("Compiler's output", F.Output, Out);
  printBlock(F.What.Kind == FindingKind::Btf ? "BTF" : "Assembly",
             F.Shown.Listing, Out);
  std::string Symptoms;
  for (const auto &[Signature, S] : F.Symptoms)
    Symptoms += S.fileName() + ": " + Signature + "\n";
  printBlock("Other symptoms", Symptoms, Out);
  printReleases(F.Shown.Releases, Out);
  if (F.Shown.Kernel)
    printBlock("Kernel",
               "Linux " + F.Shown.Kernel->Release + "\n" +
                   llvm::join(F.Shown.Kernel->describe(), "\n"),
               Out);
  printBlock("Command", "findings/" + F.name() + "/repro.sh", Out);
  Out << "</div></details>\n";
}

static void printFilter(StringRef Name, const std::set<StringRef> &Values,
                        raw_ostream &Out) {
  Out << formatv(R"(<label>{0} <select name="{0}"><option value="">any)", Name);
  for (StringRef Value : Values)
    Out << "<option>" << Value;
  Out << "</select></label>\n";
}

static void printPlots(const RunFolder &Run, raw_ostream &Out) {
  // Shards run side by side, so each has its own time.
  double Seconds = 0;
  std::multimap<double, uint64_t> Blocks;
  std::multimap<double, double> MoreCases;
  for (const RunRecord &One : Run.Totals.Runs) {
    Seconds = std::max(Seconds, One.Count.CpuSeconds);
    uint64_t Before = 0;
    for (const Moment &M : One.Timeline) {
      Blocks.emplace(M.CpuSeconds, M.Blocks);
      MoreCases.emplace(M.CpuSeconds, double(M.Cases) - double(Before));
      Before = M.Cases;
    }
  }
  std::multiset<double> Firsts;
  for (const StoredFinding &F : Run.Findings)
    if (!F.Carried)
      Firsts.insert(F.FirstSeenCpuSeconds);

  std::vector<PlotPoint> Found, Covered{{0, 0}}, Judged{{0, 0}};
  for (double At : Firsts)
    Found.push_back({At, double(Found.size() + 1)});
  for (auto [At, Count] : Blocks)
    Covered.push_back({At, std::max(Covered.back().Value, double(Count))});
  for (auto [At, More] : MoreCases)
    Judged.push_back({At, Judged.back().Value + More});
  Out << "<h2>Over time</h2>\n"
      << plotOverTime("New findings", Found, Seconds)
      << plotOverTime("Cases judged", Judged, Seconds)
      << (Covered.back().Value
              ? plotOverTime("Blocks of the backend reached", Covered, Seconds)
              : "<p><small>Coverage is measured by --guided runs on the "
                "builtin toolchain.</small></p>\n");
}

static void printFamilies(const RunFolder &Run, raw_ostream &Out) {
  Tally Total = Run.Totals.total();
  Counts Found;
  for (const StoredFinding &F : Run.Findings)
    Found[F.Family] += !F.Carried;
  Out << "<h2>Families</h2>\n<table><tr><th>Family<th>Cases<th>Refused"
         "<th>With a finding<th>Seconds<th>New findings\n";
  for (const auto &[Name, Cases] : Total.Families)
    Out << formatv("<tr><td>{0}<td>{1}<td>{2}<td>{3}<td>{4:f0}<td>{5}\n",
                   escapeMarkup(Name), Cases, Total.FamilyRefusals[Name],
                   Total.FamilyHits[Name], Total.FamilySeconds[Name],
                   Found[Name]);
  Out << "</table>\n";
}

std::string writeHtml(const RunFolder &Run) {
  std::string Text;
  llvm::raw_string_ostream Out(Text);
  Out << formatv(R"(<!DOCTYPE html>
<html lang="en"><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>bpfhunt: {0}</title><style>{1}</style>
<h1>bpfhunt: {0}</h1>
)",
                 countByStatus(Run), PageStyle);
  for (StringRef Line : describeRun(Run))
    Out << "<p>" << escapeMarkup(Line) << "</p>\n";

  for (const Paragraph &P : describeComparison(Run.Totals.total())) {
    Out << "<p>" << escapeMarkup(P.Text) << "</p>\n";
    if (P.Items.empty())
      continue;
    Out << "<ul>";
    for (StringRef Item : P.Items)
      Out << "<li>" << escapeMarkup(Item);
    Out << "</ul>\n";
  }

  std::set<StringRef> Kinds, States;
  for (const StoredFinding &F : Run.Findings) {
    Kinds.insert(nameOf(F.What.Kind));
    States.insert(nameOf(F.State));
  }
  Out << "<form>";
  printFilter("kind", Kinds, Out);
  printFilter("status", States, Out);
  Out << R"(<label>text <input name="words" type="search"></label>)"
      << R"(<output name="shown"></output></form>)" << "\n";
  bool OpensNew = Run.Findings.size() <= MaxOpen ||
                  !needsAttention(Run.Findings[MaxOpen].State);
  for (const StoredFinding &F : Run.Findings)
    printFinding(F, OpensNew && needsAttention(F.State), Out);
  printPlots(Run, Out);
  printFamilies(Run, Out);
  Out << "<script>" << PageScript << "</script>\n</html>\n";
  return Text;
}

} // namespace bpfhunt
