#include "triage/export/BugReport.h"
#include "harness/support/Markdown.h"
#include "harness/support/Text.h"
#include "harness/toolchain/Build.h"

namespace bpfhunt {

StringRef expectationOf(const Finding &F) {
  if (F.IsLoss && F.Kind != FindingKind::Fatal && F.Kind != FindingKind::Load)
    return "The object keeps what the earlier compiler emits.";
  if (F.OptionalOracle == "repeat")
    return "The same source gives the same object under any layout of the "
           "heap, and the same code with and without debug info.";
  if (F.OptionalOracle == "link")
    return "The file can be linked with another, and means the same "
           "afterwards.";
  switch (F.Kind) {
  case FindingKind::Crash:
  case FindingKind::Hang:
  case FindingKind::Memory:
    return "The file compiles, or is refused with a diagnostic.";
  case FindingKind::Fatal:
    return "The file compiles.";
  case FindingKind::Verifier:
    return "The machine verifier accepts the code.";
  case FindingKind::Object:
    return "Every instruction is legal, every jump lands in its function, each "
           "function ends in an exit or "
           "a jump, and the object needs no symbol that the source does not "
           "ask for.";
  case FindingKind::Btf:
    return "BTF says what the debug info says, by the kernel's rules.";
  case FindingKind::Core:
    return "Each relocation stands for an access in the source, and agrees "
           "with its instruction.";
  case FindingKind::WrongCode:
    return F.Input.empty()
               ? "Each call returns what the source says."
               : "The code returns, calls and stores what the source says.";
  case FindingKind::Load:
    return "The kernel loads the program.";
  case FindingKind::Assembly:
    return "The printer, the assembler and the disassembler agree with the "
           "object.";
  }
  llvm_unreachable("every kind is handled");
}

static std::string commandOf(const Case &C, StringRef File) {
  std::string Line;
  for (const Command &Stage : C.Pipeline)
    Line += formatv("{0} {1} {2} -o {3}", nameOf(Stage.Program),
                    joinWords(Stage.Flags), Line.empty() ? File : "-",
                    &Stage == &C.Pipeline.back() ? "test.o" : "- | ");
  return Line;
}

static void printReleases(ArrayRef<ReleaseVerdict> Row, raw_ostream &Out) {
  static constexpr std::pair<Standing, StringRef> Headings[] = {
      {Standing::Bad, "Affected"},
      {Standing::Good, "Not affected"},
      {Standing::Declined, "Refused with a diagnostic"},
      {Standing::Other, "Hidden by another failure"}};
  for (auto [Kind, Heading] : Headings)
    if (std::string List = listReleases(Row, Kind); !List.empty())
      Out << "- " << Heading << ": " << List << "\n";
}

std::string writeBugReport(const BugFacts &Facts) {
  constexpr size_t MaxOutputBytes = 4000;
  const auto &[On, Input, F, Where, Releases, Output, Baseline] = Facts;
  std::string Text, File = ("test" + extensionOf(Input.Lang)).str();
  llvm::raw_string_ostream Out(Text);
  // Offsets mean nothing to a reader with another build.
  Finding Titled = F;
  if (F.Kind == FindingKind::Crash && !F.Site.OverflowsStack)
    Titled.Site.Frames.clear();
  std::string Title =
      F.Kind == FindingKind::WrongCode ? F.cause() : Titled.signature();
  Out << "# [BPF] " << markdownText(Title) << "\n\n`" << File << "`:\n\n"
      << markdownBlock(Input.body(), Input.Lang == Language::C ? "c"
                                     : Input.Lang == Language::Assembly
                                         ? "asm"
                                         : "llvm")
      << "\nWith " << markdownText(On.Version) << ":\n\n"
      << markdownBlock(commandOf(Input, File), "sh") << "\n## Expected\n\n"
      << expectationOf(F) << "\n";
  for (const Call &One : Input.Calls)
    Out << "\n" << markdownBlock(printCall(One));
  auto [Actual, Steps] = StringRef(F.Detail).split('\n');
  Out << "\n## Actual\n\n" << markdownText(Actual) << "\n";
  if (!F.Input.empty())
    Out << "\nThe input names the functions that are called and the values "
           "that "
           "matter. `arg1[8]:4` stands for the four bytes at offset 8 of what "
           "the "
           "first argument points to, `@g[0]:4` for bytes of the global `g`, "
           "and "
           "`h#1` for the result of the first call of `h`. The seed gives all "
           "other values.\n";
  if (!Steps.empty())
    Out << "\n" << markdownBlock(Steps);
  if (isCompileFailure(F.Kind) && !Output.empty())
    Out << "\n" << markdownBlock(StringRef(Output).take_front(MaxOutputBytes));
  Out << "\n## Where\n\n- Stage: " << nameOf(Where.In) << "\n";
  if (!Where.Pass.empty())
    Out << "- Pass: " << markdownText(Where.Pass) << "\n";
  if (!F.Origin.empty())
    Out << "- First pass whose output has changed: " << markdownText(F.Origin)
        << "\n";
  if (!Where.Flags.empty())
    Out << "- Flags that matter: "
        << markdownText(llvm::join(Where.Flags, ", ")) << "\n";
  Out << "\n## Releases\n\n";
  if (F.IsRegression)
    Out << "This is a regression from " << markdownText(nameOfBuild(*Baseline))
        << ".\n\n";
  printReleases(Releases, Out);
  Out << "\nThis was found by a fuzzer, bpfhunt.\n";
  return Text;
}

} // namespace bpfhunt
