#include "triage/export/Checks.h"
#include "harness/support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

namespace bpfhunt {

using Lines = std::vector<std::string>;

/// With white space as FileCheck sees it.
static Lines linesOf(StringRef Assembly) {
  Lines All;
  for (StringRef Line : splitLines(Assembly)) {
    SmallVector<StringRef> Words;
    llvm::SplitString(Line, Words);
    All.push_back(llvm::join(Words, " "));
  }
  return All;
}

/// The lines in which a defect of this kind would show.
static Lines evidenceIn(StringRef Assembly, FindingKind Kind) {
  bool WantsTypes = Kind == FindingKind::Btf || Kind == FindingKind::Core;
  Lines Kept;
  StringRef Section;
  bool InRecords = false;
  Lines All = linesOf(Assembly);
  for (StringRef Line : All) {
    if (Line.consume_front(".section ") || Line == ".text") {
      Section = Line.split(',').first;
      InRecords = false;
      continue;
    }
    InRecords |= containsAny(Line, {"# BTF_KIND", Kind == FindingKind::Core
                                                      ? "# FieldReloc"
                                                      : "# FuncInfo"});
    // The names of labels and the lines of the source are no evidence.
    bool IsCode = !Line.empty() && (llvm::isLower(Line[0]) || Line[0] == '*') &&
                  !Line.contains(':') && !Section.starts_with(".debug");
    if (Section.starts_with(".BTF")
            ? WantsTypes && InRecords && Line.starts_with(".") &&
                  !containsAny(Line, {".L", "/"}) && Line != ".byte 0"
            : (IsCode && Kind != FindingKind::Btf) ||
                  (Section == ".jumptables" && Line.starts_with(".quad")))
      Kept.push_back(Line.str());
  }
  return Kept;
}

std::string literalPattern(StringRef Text) {
  return containsAny(Text, {"{{", "[["})
             ? "{{" + llvm::Regex::escape(Text) + "}}"
             : Text.str();
}

/// Where FileCheck would find each of \p Patterns, as far as it would.
static std::vector<size_t> match(const Lines &Patterns, const Lines &Output) {
  std::vector<size_t> Places;
  auto At = Output.begin();
  for (const std::string &Pattern : Patterns) {
    if ((At = std::find(At, Output.end(), Pattern)) == Output.end())
      break;
    Places.push_back(At++ - Output.begin());
  }
  return Places;
}

/// The longest common subsequence.
static Lines common(const Lines &A, const Lines &B) {
  std::vector Length(A.size() + 1, std::vector<unsigned>(B.size() + 1));
  for (size_t I = A.size(); I--;)
    for (size_t J = B.size(); J--;)
      Length[I][J] = A[I] == B[J]
                         ? Length[I + 1][J + 1] + 1
                         : std::max(Length[I + 1][J], Length[I][J + 1]);
  Lines Both;
  for (size_t I = 0, J = 0; I < A.size() && J < B.size();)
    if (A[I] == B[J])
      Both.push_back(A[I++]), ++J;
    else
      ++(Length[I + 1][J] >= Length[I][J + 1] ? I : J);
  return Both;
}

static Lines asChecks(const Lines &Patterns) {
  Lines Checks;
  for (StringRef Pattern : Patterns)
    Checks.push_back("CHECK: " + literalPattern(Pattern));
  return Checks;
}

/// Where the bad output has all that is wanted, it must have something more.
static Lines forbidExtra(FindingKind Kind, const Lines &Wanted,
                         ArrayRef<std::string> Good, StringRef Bad) {
  auto Gap = [&](const Lines &Output, size_t Before) {
    std::vector<size_t> Places = match(Wanted, Output);
    Places.push_back(Output.size());
    return Lines(Output.begin() + (Before ? Places[Before - 1] + 1 : 0),
                 Output.begin() + Places[Before]);
  };
  Lines Evidence = evidenceIn(Bad, Kind), Output = linesOf(Bad);
  for (size_t Before = 0; Before <= Wanted.size(); ++Before)
    for (const std::string &Extra : Gap(Output, Before))
      if (llvm::is_contained(Evidence, Extra) &&
          llvm::none_of(Good, [&](StringRef Assembly) {
            return StringRef(llvm::join(Gap(linesOf(Assembly), Before), "\n"))
                .contains(Extra);
          })) {
        Lines Checks = asChecks(Wanted);
        Checks.insert(Checks.begin() + Before,
                      "CHECK-NOT: " + literalPattern(Extra));
        return Checks;
      }
  return {};
}

Lines checksTelling(FindingKind Kind, ArrayRef<std::string> Good,
                    StringRef Bad) {
  constexpr size_t MaxLines = 2000;
  for (; !Good.empty(); Good = Good.drop_back()) {
    Lines Wanted = evidenceIn(Good.front(), Kind);
    Wanted.resize(std::min(Wanted.size(), MaxLines));
    for (StringRef Other : Good.drop_front())
      Wanted = common(Wanted, evidenceIn(Other, Kind));
    if (match(Wanted, linesOf(Bad)).size() < Wanted.size())
      return asChecks(Wanted);
    if (Lines Checks = forbidExtra(Kind, Wanted, Good, Bad); !Checks.empty())
      return Checks;
  }
  return {};
}

Lines checksFor(FindingKind Kind, StringRef Assembly) {
  return asChecks(evidenceIn(Assembly, Kind));
}

} // namespace bpfhunt
