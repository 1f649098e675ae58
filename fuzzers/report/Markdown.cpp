#include "harness/support/Markdown.h"
#include "fuzzers/report/Comparison.h"
#include "fuzzers/report/Report.h"
#include "triage/bisect/Rejection.h"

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

  Out << "\n| Status | Kind | Hits | Cause | Releases "
         "|\n|---|---|--:|---|---|\n";
  for (const StoredFinding &F : Run.Findings)
    Out << formatv("| {0} | {1} | {2} | {3} | {4} |\n", nameOf(F.State),
                   nameOf(F.What.Kind), F.hits(), markdownText(F.title()),
                   listReleases(F.Shown.Releases, Standing::Bad));
  for (const StoredFinding &F : Run.Findings) {
    if (!needsAttention(F.State))
      continue;
    auto [Actual, Steps] = StringRef(F.What.Detail).split('\n');
    Out << "\n## " << markdownText(F.title()) << "\n\n"
        << markdownText(Actual) << "\n\n";
    if (!Steps.empty())
      Out << markdownBlock(Steps, "text") << "\n";
    if (mayBeVerifiersLimit(F.What, F.Shown.Releases))
      Out << VerifiersLimitNote << "\n\n";
    if (!F.Users.Note.empty() || !F.Users.Link.empty())
      Out << markdownText(F.Users.Note + " " + F.Users.Link) << "\n\n";
    Out << markdownBlock(StringRef(F.Reduced).take_front(MaxSourceBytes),
                         F.Lang == Language::C ? "c" : "llvm")
        << "\n`findings/" << F.name() << "/repro.sh`\n";
    if (!F.Symptoms.empty())
      Out << "\nIt also shows in these ways:\n\n";
    for (const auto &[Signature, S] : F.Symptoms)
      Out << "- " << nameOf(S.What.Kind) << ": " << markdownText(Signature)
          << " (`" << S.fileName() << "`)\n";
  }
  return Text;
}

} // namespace bpfhunt
