#include "triage/export/Checks.h"

#include "harness/support/Diff.h"
#include "harness/support/Text.h"
#include "triage/export/Captures.h"
#include "triage/export/Patterns.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

namespace bpfhunt {

using Lines = std::vector<std::string>;

/// Bounds on the lines that are compared, and on those that a test asks for.
static constexpr size_t MaxLines = 2000, MaxChecks = 8;
/// A label and two instructions.
static constexpr size_t MinChecksToTie = 3;
static constexpr StringRef Label = "CHECK-LABEL: ", Plain = "CHECK: ";

static std::string replaceAll(const llvm::Regex &Old, StringRef New,
                              std::string Text) {
  while (Old.match(Text))
    Text = Old.sub(New, Text);
  return Text;
}

static std::string checkForAssembly(StringRef Line, bool KeepsRegisters) {
  Line = Line.split(" #").first;
  if (Line.ends_with(":"))
    return Line.starts_with(".") || Line.starts_with("LBB") ||
                   Line.starts_with("#") || Line.contains('$')
               ? ""
               : (Label + literalPattern(Line)).str();
  return !Line.empty() && (llvm::isLower(Line[0]) || Line[0] == '*')
             ? Plain.str() + instructionPattern(Line, KeepsRegisters)
             : "";
}

/// Empty for a line that is no evidence. Addresses and the ids of types are
/// left open.
static std::string checkFor(View V, StringRef Line, bool KeepsRegisters) {
  static const llvm::Regex Reference("type_id=[1-9][0-9]*"), Id("\\[[0-9]+\\]");
  switch (V) {
  case View::Types:
    if (Line.starts_with("["))
      Line = Line.split(' ').second;
    // Only a relocation gives a variable's offset.
    else if (Line.starts_with("type_id="))
      return (Plain + "offset=[[#]] " + Line.rsplit(' ').second).str();
    return Plain.str() +
           replaceAll(Reference, "type_id=[[#]]", literalPattern(Line));
  case View::Symbols:
    return Line.contains(" g ") || Line.contains(" w ")
               ? (Plain + "{{ }}" + literalPattern(Line.rsplit(' ').second) +
                  "{{$}}")
                     .str()
               : "";
  case View::Disassembly:
    if (Line.ends_with(">:"))
      return (Label + literalPattern(Line.split(' ').second)).str();
    if (Line.empty() || !llvm::isHexDigit(Line[0]) || !Line.contains(": ") ||
        Line.contains("file format") || Line.starts_with("Disassembly"))
      return "";
    Line = Line.split(": ").second;
    return Plain.str() +
           replaceAll(Id, "[[[#]]]", instructionPattern(Line, KeepsRegisters));
  default:
    return checkForAssembly(Line, KeepsRegisters);
  }
}

static Lines checksFor(View V, StringRef Output, bool KeepsRegisters) {
  Lines All;
  for (StringRef Line : splitLines(Output)) {
    SmallVector<StringRef> Words;
    llvm::SplitString(Line, Words);
    if (std::string Check = checkFor(V, llvm::join(Words, " "), KeepsRegisters);
        !Check.empty() && All.size() < MaxLines)
      All.push_back(std::move(Check));
  }
  return All;
}

static bool isLabel(StringRef Check) { return Check.starts_with(Label); }

/// The \p Chosen lines of \p All, each under its label.
static Lines select(const Lines &All, const std::vector<bool> &Chosen) {
  Lines Kept;
  StringRef Pending;
  for (auto [Check, IsChosen] : llvm::zip(All, Chosen))
    if (isLabel(Check)) {
      Pending = Check;
    } else if (IsChosen) {
      if (!Pending.empty())
        Kept.push_back(std::exchange(Pending, "").str());
      Kept.push_back(Check);
    }
  return Kept;
}

/// The lines that only the right output has, with as few around them as it
/// takes to fail on \p Bad.
static Lines askForMissing(const Lines &Wanted, const Lines &Found,
                           StringRef Bad) {
  std::vector<bool> Chosen = sharedWith(Wanted, Found);
  Chosen.flip();
  for (size_t I = 0, Count = 0; I < Chosen.size(); ++I)
    Chosen[I] = Chosen[I] && ++Count <= MaxChecks;
  for (;;) {
    if (Lines Checks = select(Wanted, Chosen);
        Checks.empty() || !satisfies(Checks, Bad))
      return Checks;
    std::vector<bool> Wider = Chosen;
    for (size_t I = 0; I + 1 < Chosen.size(); ++I)
      if (Chosen[I] || Chosen[I + 1])
        Wider[I] = Wider[I + 1] = true;
    if (Wider == Chosen)
      return {};
    Chosen = std::move(Wider);
  }
}

/// Where the wrong output has all that is wanted, it must have something more.
static Lines forbidExtra(const Lines &Wanted, const Lines &Found,
                         function_ref<bool(const Lines &)> Tells) {
  std::vector<bool> Shared = sharedWith(Found, Wanted);
  for (size_t Extra = 0; Extra < Found.size(); ++Extra) {
    if (Shared[Extra] || isLabel(Found[Extra]))
      continue;
    Lines Marked = Found;
    Marked[Extra].replace(0, Plain.size(), "CHECK-NOT: ");
    // It stands between the nearest lines that are right.
    std::vector<bool> Chosen(Found.size());
    Chosen[Extra] = true;
    for (int Step : {-1, 1})
      for (size_t At = Extra; At < Found.size(); At += Step)
        if (Shared[At]) {
          Chosen[At] = true;
          break;
        }
    if (Lines Checks = select(Marked, Chosen); Tells(Checks))
      return Checks;
  }
  return {};
}

static Lines tell(View V, ArrayRef<std::string> Good, StringRef Bad,
                  bool KeepsRegisters, bool Forbids) {
  Lines Wanted = checksFor(V, Good.front(), KeepsRegisters),
        Found = checksFor(V, Bad, KeepsRegisters);
  for (StringRef Other : Good.drop_front()) {
    std::vector<bool> Shared =
        sharedWith(Wanted, checksFor(V, Other, KeepsRegisters));
    Lines Both;
    for (auto [Check, IsShared] : llvm::zip(Wanted, Shared))
      if (IsShared)
        Both.push_back(Check);
    Wanted = std::move(Both);
  }
  auto Tells = [&](const Lines &Checks) {
    return !satisfies(Checks, Bad) && llvm::all_of(Good, [&](StringRef Output) {
      return satisfies(Checks, Output);
    });
  };
  if (Forbids)
    return forbidExtra(Wanted, Found, Tells);
  Lines Checks = askForMissing(Wanted, Found, Bad);
  if (!Tells(Checks))
    return {};
  if (KeepsRegisters || Checks.size() < MinChecksToTie)
    return Checks;
  Lines Open = checksFor(V, Good.front(), /*KeepsRegisters=*/false),
        Exact = checksFor(V, Good.front(), /*KeepsRegisters=*/true);
  for (bool WithSources : {true, false})
    if (Lines Tied = withCaptures(Checks, Open, Exact, WithSources);
        Tells(Tied))
      return Tied;
  return Checks;
}

std::optional<TestDraft> tellApart(View V, ArrayRef<std::string> Good,
                                   StringRef Bad) {
  for (bool Forbids : {false, true})
    for (bool KeepsRegisters : {false, true})
      for (size_t Count = Good.size(); Count; --Count)
        if (Lines Checks =
                tell(V, Good.take_front(Count), Bad, KeepsRegisters, Forbids);
            !Checks.empty())
          return TestDraft{V, Checks, Forbids};
  return std::nullopt;
}

TestDraft askForAll(View V, StringRef Good) {
  return {V, checksFor(V, Good, /*KeepsRegisters=*/false)};
}

TestDraft forbidAll(View V, StringRef Bad) {
  Lines All = checksFor(V, Bad, /*KeepsRegisters=*/true);
  return {V, select(All, std::vector(All.size(), true)), /*OnlyForbids=*/true};
}

} // namespace bpfhunt
