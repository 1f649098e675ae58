#include "fuzzers/report/Comparison.h"

#include "harness/support/Text.h"

namespace bpfhunt {

static constexpr size_t MaxItems = 12;

static uint64_t lookup(const Counts &Table, const Twine &Key) {
  auto Found = Table.find(Key.str());
  return Found == Table.end() ? 0 : Found->second;
}

static Paragraph listOf(StringRef Heading, const Counts &Table) {
  std::multimap<uint64_t, StringRef, std::greater<>> ByCases;
  for (const auto &[Name, Cases] : Table)
    ByCases.emplace(Cases, Name);
  Paragraph List{Heading.str()};
  for (auto [Cases, Name] : ByCases)
    List.Items.push_back(oneLine(Name) + " (" + plural(Cases, "case") + ")");
  if (List.Items.size() > MaxItems + 1) {
    List.Items.resize(MaxItems);
    List.Items.push_back(formatv("and {0} more", Table.size() - MaxItems));
  }
  return List;
}

static std::string movementOf(const Counts &Sizes, StringRef Key,
                              StringRef Name, StringRef Unit = "case") {
  uint64_t Before = lookup(Sizes, Key + "_before"),
           After = lookup(Sizes, Key + "_after");
  double Percent = 100 * (double(After) - double(Before)) /
                   double(std::max<uint64_t>(Before, 1));
  return formatv(
      "{0} went from {1} to {2} ({3}{4:f1}%): up in {5}, and down in {6}.",
      Name, Before, After, Percent < 0 ? "" : "+", Percent,
      plural(lookup(Sizes, Key + "_grew"), Unit),
      lookup(Sizes, Key + "_shrank"));
}

std::vector<Paragraph> describeComparison(const Tally &Count) {
  auto Cases = [&](Change Kind) {
    return lookup(Count.Comparisons, nameOf(Kind));
  };
  uint64_t Total = 0;
  for (const auto &[Kind, Number] : Count.Comparisons)
    Total += Number;
  if (!Total)
    return {};
  std::vector<Paragraph> All;
  if (Cases(Change::Changed) || Cases(Change::Unread))
    All.push_back(
        {formatv("The output differs from the baseline's in {0} of {1}.",
                 Cases(Change::Changed), plural(Total, "case"))});
  else
    All.push_back(
        {formatv("The output differs from the baseline's in none of {0}. If "
                 "the two builds differ, the change was not tested.",
                 plural(Total, "case"))});
  if (Cases(Change::Unread))
    All.push_back(
        {formatv("The baseline cannot read {0}, which {1} judged without it.",
                 plural(Cases(Change::Unread), "case"),
                 Cases(Change::Unread) == 1 ? "was" : "were")});
  if (Cases(Change::Unsteady))
    All.push_back({formatv("The baseline's own output is not steady on {0}.",
                           plural(Cases(Change::Unsteady), "case"))});
  if (lookup(Count.CodeSizes, "instructions_before"))
    All.push_back(
        {"Over the objects that differ:",
         {movementOf(Count.CodeSizes, "instructions", "Instructions"),
          movementOf(Count.CodeSizes, "stack_bytes", "Bytes of stack")}});
  if (lookup(Count.CodeSizes, "processed_before"))
    All.push_back(
        {"Over the programs that differ, and that load from both builds:",
         {movementOf(Count.CodeSizes, "processed",
                     "Instructions that the verifier processes", "program"),
          formatv("They jumped to three times as many or more in {0}.",
                  plural(lookup(Count.CodeSizes, "processed_jumped"),
                         "program"))}});
  if (!Count.Broken.empty())
    All.push_back(
        listOf("Broken, that is, right on the baseline and wrong here:",
               Count.Broken));
  if (!Count.Dismissed.empty())
    All.push_back(
        listOf("Of those, these make no finding, because the baseline gets "
               "their reduced cases wrong too, if only in another way:",
               Count.Dismissed));
  if (!Count.Mended.empty())
    All.push_back(
        listOf("Mended, that is, wrong on the baseline and right here:",
               Count.Mended));
  return All;
}

void printParagraphs(ArrayRef<Paragraph> All, raw_ostream &Out) {
  Out << (All.empty() ? "" : "\n");
  for (const Paragraph &P : All) {
    Out << P.Text << "\n";
    for (StringRef Item : P.Items)
      Out << "  " << Item << "\n";
  }
}

} // namespace bpfhunt
