#include "fuzzers/store/StoredFinding.h"

#include "harness/readers/input/FileContent.h"
#include "harness/support/Text.h"
#include "triage/Title.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

namespace bpfhunt {

static constexpr StringRef StatusNames[] = {"new", "back-again", "flaky",
                                            "known", "fixed"};

StringRef nameOf(Status S) { return StatusNames[static_cast<size_t>(S)]; }

std::optional<Status> parseStatus(StringRef Name) {
  const StringRef *Found = llvm::find(StatusNames, Name);
  return Found == std::end(StatusNames)
             ? std::nullopt
             : std::optional(static_cast<Status>(Found - StatusNames));
}

static void addText(std::string &Into, StringRef Other) {
  auto Holds = [](StringRef Whole, StringRef Lines) {
    return Lines.empty() || StringRef("\n" + Whole.str() + "\n")
                                .contains("\n" + Lines.str() + "\n");
  };
  if (!Holds(Into, Other))
    Into = Holds(Other, Into) ? Other.str() : Into + "\n" + Other.str();
}

void Annotations::add(const Annotations &Other) {
  addText(Note, Other.Note);
  addText(Link, Other.Link);
  // A second value of one key goes under "KEY~2", and so on.
  for (const auto &[Name, Value] : Other.Keys)
    for (unsigned Number = 1;
         Keys.try_emplace(Number == 1 ? Name
                                      : Name + "~" + std::to_string(Number),
                          Value)
             .first->second != Value;)
      ++Number;
}

static std::string commentsWith(StringRef Label, const Case &C) {
  std::string Text;
  for (StringRef Line : splitLines(C.Source))
    if (Line.consume_front(commentOf(C.Lang)) &&
        (Line = Line.ltrim()).consume_front(Label))
      Text += (Text.empty() ? "" : " ") + Line.trim().str();
  return Text;
}

Annotations annotationsOf(const Case &C) {
  return {commentsWith("NOTE:", C), commentsWith("LINK:", C)};
}

std::string Symptom::fileName() const {
  uint32_t Hash = llvm::xxh3_64bits(jsonText(What.signature()));
  return formatv("symptom-{0}-{1:x-8}{2}", nameOf(What.Kind), Hash,
                 extensionOf(Lang));
}

std::string StoredFinding::title() const {
  return titleOf(What) +
         (What.Origin.empty() ? "" : ", since " + What.Origin + " changed");
}

std::string StoredFinding::kindAndTitle() const {
  // The titles of these are their kind and their cause already.
  bool IsAboutTypes =
      What.Kind == FindingKind::Btf || What.Kind == FindingKind::Core;
  return nameOf(What.Kind).str() + ": " +
         (IsAboutTypes ? fullCause() : title());
}

std::optional<Case> StoredFinding::reducedCase() const {
  return llvm::expectedToOptional(parseCase(decodeText(Reduced), Lang));
}

std::string StoredFinding::fullCause() const {
  return What.Origin.empty()
             ? What.cause()
             : "since " + What.Origin + " changed: " + What.cause();
}

std::string StoredFinding::name() const {
  constexpr size_t MaxSlug = 48;
  bool IsGroup = !What.Origin.empty();
  std::string Slug = IsGroup ? "regression-" : nameOf(What.Kind).str() + "-";
  StringRef Identity = IsGroup ? What.Origin : What.Cause, Words = Identity;
  Words.consume_front(nameOf(What.Kind));
  for (char C : Words) {
    if (Slug.size() >= MaxSlug)
      break;
    if (llvm::isAlnum(C))
      Slug += llvm::toLower(C);
    else if (Slug.back() != '-')
      Slug += '-';
  }
  uint32_t Hash = llvm::xxh3_64bits(jsonText(Identity)) + What.IsRegression;
  return formatv("{0}-{1:x-8}{2}", StringRef(Slug).rtrim('-'), Hash,
                 IsReduced ? "" : "-unreduced");
}

uint64_t StoredFinding::hits() const {
  uint64_t Total = 0;
  for (const auto &[Run, Count] : Hits)
    Total += Count;
  return Total;
}

static Status combinedStatus(const StoredFinding &A, const StoredFinding &B) {
  if (A.Carried == B.Carried)
    return std::min(A.State, B.State);
  // A known regression accounts only for the symptoms that it was known by.
  const StoredFinding &Known = A.Carried ? A : B, &Fresh = A.Carried ? B : A;
  if (!Known.What.Origin.empty() && !Known.hasSymptom(Fresh.What))
    return std::min(A.State, B.State);
  // What an earlier run knew decides, unless today's search disproves a fix.
  return Known.State == Status::Fixed ? Status::BackAgain : Known.State;
}

/// Lower is better: a case that is whole, fails, always, in C, and is small.
static auto qualityOf(const StoredFinding &F) {
  return std::tuple(F.hasEditedCase(), F.State == Status::Fixed,
                    !F.Reason.empty(),
                    F.State == Status::Flaky || F.IsIntermittent, F.Lang,
                    F.Reduced.size(), StringRef(F.Reduced));
}

static void absorbSymptoms(StoredFinding &Into, StoredFinding &Other) {
  auto Add = [&](const Symptom &S) {
    Symptom &Kept =
        Into.Symptoms.try_emplace(S.What.signature(), S).first->second;
    if (std::pair(S.Text.size(), S.Text) <
        std::pair(Kept.Text.size(), Kept.Text))
      Kept = S;
  };
  if (!Into.What.Origin.empty())
    Add({Other.What, Other.Lang, Other.Reduced});
  llvm::for_each(llvm::make_second_range(Other.Symptoms), Add);
  Into.Symptoms.erase(Into.What.signature());
}

void absorb(StoredFinding &Into, StoredFinding Other) {
  Status State = combinedStatus(Into, Other);
  // The folder's name stays, and the kind may be part of it.
  bool Better =
      Other.name() == Into.name() && qualityOf(Other) < qualityOf(Into);
  Annotations Users = Into.Users;
  Users.add(Other.Users);
  if (Better)
    std::swap(Into, Other);
  Into.Users = std::move(Users);
  absorbSymptoms(Into, Other);
  if (Into.Reduced == Other.Reduced)
    Into.Shown.complete(std::move(Other.Shown));
  Into.State = State;
  Into.Carried |= Other.Carried;
  Into.FirstSeenCpuSeconds =
      std::min(Into.FirstSeenCpuSeconds, Other.FirstSeenCpuSeconds);
  for (const auto &[Run, Count] : Other.Hits)
    Into.Hits[Run] = std::max(Into.Hits[Run], Count);
  Into.SeenAs.merge(Other.SeenAs);
}

} // namespace bpfhunt
