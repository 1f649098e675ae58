#include "triage/export/BugReport.h"

#include "harness/oracles/Expectation.h"
#include "harness/support/Markdown.h"
#include "harness/support/Text.h"
#include "harness/toolchain/Build.h"
#include "triage/Title.h"
#include "triage/blame/Passes.h"
#include "triage/export/Expected.h"
#include "triage/export/Tidy.h"

#include "llvm/Support/Regex.h"

namespace bpfhunt {

static StringRef fenceOf(Language Lang) {
  return Lang == Language::C          ? "c"
         : Lang == Language::Assembly ? "asm"
                                      : "llvm";
}

/// \p Text stays text, and what it has between backticks is shown as code.
static std::string withCode(StringRef Text) {
  std::string Line = oneLine(Text, 1000), Result;
  if (llvm::count(Line, '`') % 2 || StringRef(Line).contains("``"))
    return markdownText(Line);
  SmallVector<StringRef> Pieces;
  StringRef(Line).split(Pieces, '`');
  for (auto [Index, Piece] : llvm::enumerate(Pieces)) {
    StringRef Before = Piece.take_while(llvm::isSpace),
              After =
                  Piece.substr(std::max(Piece.rtrim().size(), Before.size()));
    Result += Index % 2
                  ? "`" + Piece.str() + "`"
                  : Before.str() + markdownText(Piece.trim()) + After.str();
  }
  return Result;
}

/// The stack says the rest of a crash's detail, and without offsets.
static std::string actualOf(const Finding &F) {
  std::string InPass =
      F.Site.Pass.empty() ? "" : " in the pass '" + F.Site.Pass + "'";
  switch (F.Kind) {
  case FindingKind::Crash:
    return (F.Site.OverflowsStack ? "The compiler's stack overflows"
                                  : "The compiler crashes") +
           InPass + ".";
  case FindingKind::Hang:
    return formatv("The compiler is still running{0} after {1:f0} seconds.",
                   InPass, HangSeconds);
  case FindingKind::Fatal:
    return "The compile fails.";
  case FindingKind::Memory:
    return "The compiler runs out of memory" + InPass + ".";
  default:
    return "";
  }
}

/// Explains the names of places that an input and its effect use.
static void printLegend(StringRef Detail, raw_ostream &Out) {
  static const std::pair<llvm::Regex, StringRef> Legend[] = {
      {llvm::Regex("arg[0-9]+\\["), "`arg1[8]` is the memory at byte 8 of what "
                                    "the first argument points to. "},
      {llvm::Regex("[` ]@"),
       "`@g[8]` is the memory at byte 8 of the global `g`. "},
      {llvm::Regex("]:[1-8]="), "`:4` gives a size in bytes. "},
      {llvm::Regex("#[0-9]"),
       "`h#1` is the result of the first call of `h`. "}};
  std::string Text;
  for (const auto &[Form, Meaning] : Legend)
    if (Form.match(Detail))
      Text += Meaning;
  if (!Text.empty())
    Out << "\n" << Text << "Other memory holds arbitrary values.\n";
}

/// The seed means nothing without bpfhunt, and the listing marks the place.
static std::string withoutSeed(const Finding &F) {
  if (F.Input.empty())
    return F.Detail;
  return "When " + describeInput(F.Input) + ", " +
         StringRef(F.Detail)
             .split(F.Input + "`, ")
             .second.split("; see `")
             .first.str();
}

static void printActual(const BugFacts &Facts, raw_ostream &Out) {
  const Finding &F = Facts.What;
  Out << "## Actual\n\n";
  if (std::string Sentence = actualOf(F); !Sentence.empty())
    Out << markdownText(Sentence) << "\n";
  else if (F.Kind == FindingKind::WrongCode)
    Out << "In a BPF interpreter:\n\n" << markdownBlock(withoutSeed(F));
  else if (F.Kind == FindingKind::Load && !Facts.Kernel.empty())
    Out << "On Linux " << markdownText(Facts.Kernel) << ":\n\n"
        << markdownBlock(F.Detail);
  else
    Out << markdownBlock(F.Detail);
  if (!F.Input.empty())
    printLegend(F.Detail, Out);
  if (F.Kind == FindingKind::WrongCode &&
      llvm::any_of(Facts.Input.Calls, [](const Call &C) {
        return llvm::any_of(C.Arguments, [](const Argument &A) {
          return A.Kind != Argument::Form::Integer;
        });
      }))
    Out << "\nAn argument that is given in hexadecimal bytes is a pointer to "
           "those bytes.\n";
  if (F.Kind == FindingKind::Core && !F.At && !Facts.Input.Relocate.empty())
    Out << "\nThe target's types are those of the same file, compiled with "
        << markdownText(joinWords(Facts.Input.Relocate)) << ".\n";
  if (!Facts.Steps.Excerpt.empty())
    Out << "\n"
        << Facts.Steps.Caption << "\n\n"
        << markdownBlock(Facts.Steps.Excerpt);
  if (!Facts.Complaint.empty())
    Out << "\nThe machine code is broken before that. `-verify-machineinstrs` "
           "says:\n\n"
        << markdownBlock(Facts.Complaint);
}

static StringRef makerOfRelocation(const Finding &F) {
  const WantedRelocation *R = wantedBy<WantedRelocation>(F);
  return !R ? "BPFAbstractMemberAccessPass or BPFPreserveDITypePass"
         : R->Kind == btf::CoreKind::LocalTypeId ||
                 R->Kind == btf::CoreKind::TargetTypeId
             ? "BPFPreserveDITypePass"
             : "BPFAbstractMemberAccessPass";
}

static void printWhere(const BugFacts &Facts, raw_ostream &Out) {
  const Finding &F = Facts.What;
  Whereabouts Where = Facts.Where;
  // It only picks one of two units.
  llvm::erase(Where.Flags, "-DPART=1");
  // Skipping passes changes the baseline too, so it says nothing of a refusal.
  bool IsRefusal = F.IsLoss && F.Kind == FindingKind::Fatal;
  if (IsRefusal)
    Where.Pass.clear();
  StringRef Stage = nameOf(Where.In);
  if (!F.Encoding.empty())
    Stage = "disassembler";
  else if (Facts.Input.Lang == Language::Assembly)
    Stage = "assembler";
  else if (F.Kind == FindingKind::Assembly)
    Stage = "assembly printer or parser";
  Out << "## Where\n\n- Stage: " << Stage << "\n";
  if (!Where.Pass.empty())
    Out << "- Pass: " << markdownText(Where.Pass)
        << (!Where.PassNumber || isBpfPass(Where.Pass) ||
                    F.Kind == FindingKind::Load
                ? "\n"
                : " (found with `-opt-bisect-limit`; it may only expose the "
                  "fault)\n");
  else if (F.Kind == FindingKind::Core && F.Origin.empty() &&
           Where.In != Stage::FrontEnd)
    Out << "- Pass: " << makerOfRelocation(F)
        << " makes the relocation, and the assembly printer emits it\n";
  else if (!Where.Suspect.empty() && !IsRefusal)
    Out << "- Pass: " << markdownText(Where.Suspect) << "\n";
  if (!F.Origin.empty())
    Out << "- First pass whose output has changed: " << markdownText(F.Origin)
        << "\n";
  if (F.Blamed && !F.Blamed->Construct.empty())
    Out << "- It does not show without: " << F.Blamed->Construct << "\n";
  if (!Where.Flags.empty())
    Out << "- Flags that matter: "
        << markdownText(llvm::join(Where.Flags, ", ")) << "\n";
  if (!Facts.PassChange.empty() && !IsRefusal)
    Out << "\nWhat the pass changes, without debug info:\n\n"
        << markdownBlock(Facts.PassChange, "diff");
}

static void printFirstBad(ArrayRef<ReleaseVerdict> Row, raw_ostream &Out) {
  const ReleaseVerdict *First = llvm::find_if(
      Row, [](const ReleaseVerdict &V) { return V.Kind == Standing::Bad; });
  if (First == Row.end())
    return;
  Out << "- First bad release: " << First->label();
  if (First == Row.begin())
    Out << " or earlier; no older one was tried";
  else if (First[-1].Kind == Standing::Other ||
           (First[-1].Kind == Standing::Good && !First[-1].Note.empty()))
    Out << " in this form; " << First[-1].label() << " fails in another way";
  else if (First[-1].Kind == Standing::Unjudged)
    Out << "; " << First[-1].label() << " cannot be tested with this input";
  Out << "\n";
}

static void printReleases(const BugFacts &Facts, raw_ostream &Out) {
  Out << "## Releases\n\n";
  if (Facts.What.IsRegression)
    Out << (Facts.Baseline->Release > Facts.On.Release
                ? "This is right in "
                : "This is a regression from ")
        << markdownText(nameOfBuild(*Facts.Baseline)) << ".\n\n";
  printFirstBad(Facts.Releases, Out);
  if (!Facts.BadUnreduced.empty())
    Out << "- Affected on a larger input, though not on this one: "
        << listReleases(Facts.BadUnreduced, Standing::Bad) << "\n";
  std::vector<ReleaseVerdict> Plain;
  std::map<std::string, std::vector<ReleaseVerdict>> Otherwise;
  for (auto [V, Title] : llvm::zip(Facts.Releases, Facts.Instead))
    if (!findRelease(Facts.BadUnreduced, V.On))
      (Title.empty() ? Plain : Otherwise[Title]).push_back(V);
  static constexpr std::pair<Standing, StringRef> Headings[] = {
      {Standing::Bad, "Affected"},
      {Standing::Good, "Not affected"},
      {Standing::Declined, "Refused with a diagnostic"},
      {Standing::Other, "Hidden by another failure"}};
  for (auto [Kind, Heading] : Headings)
    if (std::string List = listReleases(Plain, Kind); !List.empty())
      Out << "- " << Heading << ": " << List << "\n";
  for (auto &[Title, Row] : Otherwise) {
    for (ReleaseVerdict &V : Row)
      V.Kind = Standing::Other;
    Out << "- Fails in another way on " << listReleases(Row, Standing::Other)
        << ": " << markdownText(Title) << "\n";
  }
}

/// A defect that the newest release lacks can only be a request for a backport.
static void printFixedIn(const BugFacts &Facts, raw_ostream &Out) {
  const ReleaseVerdict *Fixed = nullptr;
  for (auto [V, Title] : llvm::zip(Facts.Releases, Facts.Instead))
    if (V.Kind == Standing::Bad || !Title.empty())
      Fixed = nullptr;
    else if (V.Kind == Standing::Good && !Fixed)
      Fixed = &V;
  if (Fixed && Fixed->On.Release > Facts.On.Release)
    Out << "This no longer shows in " << Fixed->label()
        << ", so it matters only for a backport.\n\n";
}

/// Its fix may have been only half of one.
static void printNewestFace(const BugFacts &Facts, raw_ostream &Out) {
  if (Facts.Releases.empty() || Facts.Instead.back().empty() ||
      Facts.Releases.back().On.Release <= Facts.On.Release)
    return;
  Out << "In " << Facts.Releases.back().label()
      << ", the same input fails in another way, so a fix has to cover both: "
      << markdownText(Facts.Instead.back()) << ".\n\n";
}

std::string writeBugReport(const BugFacts &Facts) {
  std::string Text;
  llvm::raw_string_ostream Out(Text);
  Out << "# [BPF] " << markdownText(titleOf(Facts.What)) << "\n\n";
  if (!Facts.What.IsRegression) {
    printFixedIn(Facts, Out);
    printNewestFace(Facts, Out);
  }
  for (const auto &[Name, Source] : Facts.Steps.Files)
    Out << "`" << Name << "`:\n\n"
        << markdownBlock(Facts.Input.Lang == Language::IR ? spaced(Source)
                                                          : Source,
                         fenceOf(Facts.Input.Lang))
        << "\n";
  Out << "With the tools of " << markdownText(Facts.On.Version) << ":\n\n"
      << markdownBlock(llvm::join(Facts.Steps.Commands, "\n"), "sh")
      << "\n## Expected\n\n"
      << withCode(Facts.Test.Expectation) << "\n\n";
  for (auto *Print : {printActual, printWhere, printReleases}) {
    Print(Facts, Out);
    Out << "\n";
  }
  Out << "This was found by a fuzzer, bpfhunt.\n";
  return Text;
}

} // namespace bpfhunt
