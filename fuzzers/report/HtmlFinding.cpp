#include "fuzzers/report/HtmlFinding.h"

#include "fuzzers/report/Commands.h"
#include "fuzzers/report/Report.h"
#include "fuzzers/store/Ranking.h"
#include "harness/support/Files.h"
#include "harness/support/Text.h"
#include "triage/export/Expected.h"

namespace bpfhunt {

/// A case that fails by its size would make the page slow.
static constexpr size_t MaxBlockBytes = 16 * 1024;

/// The text filter looks only at elements of the class "words". What scrolls
/// has a tabindex, so that the keyboard can scroll it.
static void printBlock(StringRef Heading, StringRef Text, raw_ostream &Out,
                       bool IsSearched = true) {
  if (!Text.empty())
    Out << "<h3>" << Heading << R"(</h3><pre tabindex="0")"
        << (IsSearched ? R"( class="words">)" : ">")
        << escapeMarkup(Text.take_front(MaxBlockBytes))
        << (Text.size() > MaxBlockBytes ? "\n[...]" : "") << "</pre>\n";
}

static void printSentence(StringRef Heading, StringRef Text, raw_ostream &Out,
                          bool IsSearched = true) {
  if (!Text.empty())
    Out << "<h3>" << Heading << "</h3><p"
        << (IsSearched ? R"( class="words">)" : ">") << escapeMarkup(Text)
        << "</p>\n";
}

/// The class and the word of a release. Only one on which the case has no
/// finding at all is green.
static std::pair<StringRef, StringRef> looksOf(const ReleaseVerdict &V) {
  switch (V.Kind) {
  case Standing::Bad:
    return {"bad", "bad"};
  case Standing::Good:
    return V.Note.empty() ? std::pair("good", "good")
                          : std::pair("other", "other defect");
  case Standing::Declined:
    return {"declined", "declined"};
  case Standing::Other:
    return {"other", "hidden"};
  case Standing::Unjudged:
    return {"unjudged", "unjudged"};
  }
  llvm_unreachable("every standing is handled");
}

static void printReleases(ArrayRef<ReleaseVerdict> Row, raw_ostream &Out) {
  Out << "<h3>Releases</h3>";
  if (Row.empty()) {
    Out << "<p>It has not been tried on other releases.</p>\n";
    return;
  }
  Out << R"(<ul class="releases">)";
  std::map<std::string, std::vector<ReleaseVerdict>> ByNote;
  for (const ReleaseVerdict &V : Row) {
    auto [Class, Word] = looksOf(V);
    Out << formatv(R"(<li class="{0}"><b>{1}</b> {2})", Class,
                   escapeMarkup(V.label()), Word);
    if (V.Kind != Standing::Bad && !V.Note.empty())
      ByNote[Word.str() + ": " + oneLine(V.Note, 200)].push_back(V);
  }
  Out << "</ul>\n";
  for (const auto &[Note, Releases] : ByNote)
    Out << "<p><small>"
        << escapeMarkup(listReleases(Releases, Releases.front().Kind) + " " +
                        Note)
        << "</small></p>\n";
}

/// The page's script replaces the folder, if the run was moved with its page.
static void printCommand(StringRef Heading, ArrayRef<std::string> Words,
                         const RunFolder &Run, StringRef Operand,
                         raw_ostream &Out) {
  Out << formatv(
      R"(<h3>{0}</h3><div class="command"><code>{1} <span data-path="{2}">{3}</span></code></div>
)",
      Heading, escapeMarkup(joinWords(Words)), escapeMarkup(Operand),
      escapeMarkup(joinWords(joinPath(absolutePath(Run.Path), Operand))));
}

static void printUsersWords(const Annotations &Users, raw_ostream &Out) {
  printSentence("Note", Users.Note, Out);
  for (StringRef Link : splitLines(Users.Link))
    if (Link.starts_with("https://") || Link.starts_with("http://"))
      Out << formatv(
          R"(<h3>Link</h3><p class="words"><a href="{0}">{0}</a></p>)",
          escapeMarkup(Link));
    else
      printSentence("Link", Link, Out);
}

static void printEvidence(const StoredFinding &F, raw_ostream &Out) {
  printBlock(F.IsReduced ? "Reduced case" : "Case, not yet reduced", F.Reduced,
             Out);
  printSentence("Expected", expectationOf(F.What), Out, /*IsSearched=*/false);
  auto [Actual, Steps] = StringRef(F.What.Detail).split('\n');
  printSentence("Actual", Actual, Out);
  printBlock("Last instructions", Steps, Out, /*IsSearched=*/false);
  printSentence("Cause", F.fullCause(), Out);
  if (isCompileFailure(F.What.Kind))
    printBlock("Compiler's output", F.Output, Out);
  printBlock(F.What.Kind == FindingKind::Btf ? "BTF" : "Assembly",
             F.Shown.Listing, Out, /*IsSearched=*/false);
  std::string Symptoms;
  for (const auto &[Signature, S] : F.Symptoms)
    Symptoms += S.fileName() + ": " + Signature + "\n";
  printBlock("Other symptoms", Symptoms, Out);
  if (F.Shown.Kernel)
    printBlock("Kernel",
               "Linux " + F.Shown.Kernel->Release + "\n" +
                   llvm::join(F.Shown.Kernel->describe(), "\n"),
               Out);
}

static bool isMarkedAsRegression(const StoredFinding &F) {
  return F.State != Status::Fixed && rankOf(F).IsRegression;
}

std::string htmlTagsOf(const StoredFinding &F) {
  return formatv(
      R"(<span class="tag {0}">{0}</span> <span class="tag">{1}</span> {2})",
      nameOf(F.State), nameOf(F.What.Kind),
      isMarkedAsRegression(F)
          ? R"(<span class="tag regression">regression</span> )"
          : "");
}

void printHtmlFinding(const RunFolder &Run, const StoredFinding &F,
                      size_t Number, raw_ostream &Out) {
  Rank Ranked = rankOf(F);
  Out << formatv(
      R"(<details class="finding" id="{0}" data-kind="{1}" data-status="{2}"{3}>
<summary><span class="number">{4}</span> <span class="words">{5}<span class="title">{6}</span>
<small>{7}; {8}</small></span></summary><div>
<p><a href="#{0}">Link to this finding</a></p>
)",
      F.name(), nameOf(F.What.Kind), nameOf(F.State),
      isMarkedAsRegression(F) ? " data-regression" : "", Number, htmlTagsOf(F),
      escapeMarkup(F.title()), escapeMarkup(Ranked.brief()),
      plural(F.hits(), "hit"));
  printSentence("Why it ranks here", Ranked.explanation(), Out,
                /*IsSearched=*/false);
  printSentence("Not judged today", F.Reason, Out);
  printUsersWords(F.Users, Out);
  printReleases(F.Shown.Releases, Out);
  printEvidence(F, Out);

  // An archive may have dropped the script's permission to execute.
  std::string Folder = findingFolder("", F.name());
  printCommand("Reproduce it", {"sh"}, Run, joinPath(Folder, "repro.sh"), Out);
  if (F.State != Status::Fixed)
    printCommand("Write a bug report and a test",
                 exportCommand(programName(/*FromAnywhere=*/true), Run, F), Run,
                 Folder, Out);
  Out << "</div></details>\n";
}

} // namespace bpfhunt
