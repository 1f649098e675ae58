#include "harness/support/Markdown.h"
#include "fuzzers/report/Comparison.h"
#include "fuzzers/report/Report.h"
#include "fuzzers/store/Ranking.h"

namespace bpfhunt {

/// Of a case that fails by its size, the start tells enough.
static constexpr size_t MaxSourceBytes = 8000;

std::string writeMarkdown(const RunFolder &Run) {
  std::string Text;
  llvm::raw_string_ostream Out(Text);
  Out << "# bpfhunt: " << countByStatus(Run) << "\n\n";
  for (StringRef Line : describeRun(Run))
    Out << markdownText(Line) << "\n";
  for (const Paragraph &P : describeComparison(Run.Totals.total())) {
    Out << "\n" << markdownText(P.Text) << (P.Items.empty() ? "\n" : "\n\n");
    for (StringRef Item : P.Items)
      Out << "- " << markdownText(Item) << "\n";
  }
  if (Run.Findings.empty())
    return Text;

  Out << "\n| # | Status | Kind | Hits | Title | Releases | Why it ranks here "
         "|\n|--:|---|---|--:|---|---|---|\n";
  for (auto [Index, F] : llvm::enumerate(Run.Findings))
    Out << formatv("| {0} | {1} | {2} | {3} | {4} | {5} | {6} |\n", Index + 1,
                   nameOf(F.State), nameOf(F.What.Kind), F.hits(),
                   markdownText(F.title()),
                   listReleases(F.Shown.Releases, Standing::Bad),
                   markdownText(rankOf(F).brief()));
  for (auto [Index, F] : llvm::enumerate(Run.Findings)) {
    if (!needsAttention(F.State))
      continue;
    auto [Actual, Steps] = StringRef(F.What.Detail).split('\n');
    Out << "\n## " << Index + 1 << ". " << markdownText(F.title()) << "\n\n"
        << markdownText(rankOf(F).explanation()) << "\n\n"
        << markdownText(Actual) << "\n\n";
    if (!Steps.empty())
      Out << markdownBlock(Steps, "text") << "\n";
    if (!F.Users.Note.empty() || !F.Users.Link.empty())
      Out << markdownText(F.Users.Note + " " + F.Users.Link) << "\n\n";
    Out << markdownBlock(StringRef(F.Reduced).take_front(MaxSourceBytes),
                         F.Lang == Language::C          ? "c"
                         : F.Lang == Language::Assembly ? "asm"
                                                        : "llvm")
        << "\nIn the run's folder, `sh findings/" << F.name()
        << "/repro.sh` reproduces it.\n";
    if (!F.Symptoms.empty())
      Out << "\nIt also shows in these ways:\n\n";
    for (const auto &[Signature, S] : F.Symptoms)
      Out << "- " << nameOf(S.What.Kind) << ": " << markdownText(Signature)
          << " (`" << S.fileName() << "`)\n";
  }
  return Text;
}

} // namespace bpfhunt
