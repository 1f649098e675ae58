#include "fuzzers/store/StoredFinding.h"

#include "fuzzers/store/FindingJson.h"
#include "fuzzers/store/Format.h"
#include "harness/support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/xxhash.h"

namespace bpfhunt {

namespace json = llvm::json;

static constexpr StringRef ListingFile = "listing.txt";
static constexpr StringRef StatusNames[] = {"new", "back-again", "flaky",
                                            "known", "fixed"};

StringRef nameOf(Status S) { return StatusNames[static_cast<size_t>(S)]; }

std::string Symptom::fileName() const {
  uint32_t Hash = llvm::xxh3_64bits(jsonText(What.signature()));
  return formatv("{0}{1}-{2:x-8}{3}", SymptomPrefix, nameOf(What.Kind), Hash,
                 extensionOf(Lang));
}

std::string StoredFinding::title() const {
  return What.Origin.empty()
             ? What.Cause
             : "since " + What.Origin + " changed: " + What.Cause;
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

json::Value toJSON(const Symptom &S) {
  json::Object Keys = keysOf(S.What);
  Keys["file"] = S.fileName();
  return Keys;
}

bool fromJSON(const json::Value &Value, Symptom &S, json::Path Where) {
  std::string File;
  if (!fromJSON(Value, S.What, Where) ||
      !json::ObjectMapper(Value, Where).map("file", File))
    return false;
  S.Lang = languageOf(File).value_or(Language::C);
  return true;
}

std::string describeAsJson(const StoredFinding &F) {
  json::Object Keys{
      {"format", StoreFormat},
      {"status", nameOf(F.State)},
      {"reason", jsonText(F.Reason)},
      {"intermittent", F.IsIntermittent},
      {"carried", F.Carried},
      {"reduced", F.IsReduced},
      {"hits", F.hits()},
      {"hits_by_run", toObject(F.Hits)},
      {"seen_as", json::Array(llvm::map_range(F.SeenAs, jsonText))},
      {"first_seen_cpu_seconds", roundSeconds(F.FirstSeenCpuSeconds)},
      {"family", F.Family},
      {"choices", F.Choices},
      {"depth", F.Depth},
      {"releases", F.Shown.Releases},
      {"kernel", F.Shown.Kernel},
      {"symptoms", json::Array(llvm::make_second_range(F.Symptoms))},
      {"note", jsonText(F.Note)},
      {"link", jsonText(F.Link)}};
  for (auto &[Name, Value] : keysOf(F.What))
    Keys[Name] = std::move(Value);
  return printJson(std::move(Keys));
}

Error writeFinding(const StoredFinding &F, StringRef Folder) {
  std::string Extension = extensionOf(F.Lang).str(), Json = describeAsJson(F);
  const std::pair<std::string, StringRef> Files[] = {
      {"original" + Extension, F.Original},
      {"reduced" + Extension, F.Reduced},
      {"output.txt", F.Output},
      {"repro.sh", F.Repro},
      {FindingFile.str(), Json}};
  for (const auto &[Signature, S] : F.Symptoms)
    if (Error E = replaceFile(joinPath(Folder, S.fileName()), S.Text))
      return E;
  for (const auto &[Name, Content] : Files)
    if (Error E = replaceFile(joinPath(Folder, Name), Content,
                              /*Executable=*/Name == "repro.sh"))
      return E;
  if (!F.Shown.Listing.empty())
    return replaceFile(joinPath(Folder, ListingFile), F.Shown.Listing);
  llvm::sys::fs::remove(joinPath(Folder, ListingFile));
  return Error::success();
}

static Error readKeys(const json::Value &Value, StoredFinding &F) {
  json::Path::Root Root;
  json::ObjectMapper Keys(Value, Root);
  std::string StatusName = "new";
  std::vector<std::string> SeenAs;
  std::vector<Symptom> Symptoms;
  if (!fromJSON(Value, F.What, Root) || !Keys.mapOptional("reason", F.Reason) ||
      !Keys.mapOptional("status", StatusName) ||
      !Keys.mapOptional("intermittent", F.IsIntermittent) ||
      !Keys.mapOptional("carried", F.Carried) ||
      !Keys.mapOptional("reduced", F.IsReduced) ||
      !Keys.mapOptional("hits_by_run", F.Hits) ||
      !Keys.mapOptional("seen_as", SeenAs) ||
      !Keys.mapOptional("symptoms", Symptoms) ||
      !Keys.mapOptional("first_seen_cpu_seconds", F.FirstSeenCpuSeconds) ||
      !Keys.mapOptional("family", F.Family) ||
      !Keys.mapOptional("choices", F.Choices) ||
      !Keys.mapOptional("depth", F.Depth) ||
      !Keys.mapOptional("releases", F.Shown.Releases) ||
      !Keys.mapOptional("kernel", F.Shown.Kernel) ||
      !Keys.mapOptional("note", F.Note) || !Keys.mapOptional("link", F.Link))
    return Root.getError();

  const StringRef *State = llvm::find(StatusNames, StatusName);
  if (State == std::end(StatusNames))
    return makeError("there is no status '" + StatusName + "'");
  F.State = static_cast<Status>(State - StatusNames);
  F.SeenAs.insert(SeenAs.begin(), SeenAs.end());
  for (const Symptom &S : Symptoms)
    F.Symptoms[S.What.signature()] = S;
  return Error::success();
}

Expected<StoredFinding> readFinding(StringRef Folder) {
  std::string Path = joinPath(Folder, FindingFile);
  Expected<json::Value> Value = readVersioned(Path);
  if (!Value)
    return Value.takeError();
  StoredFinding F;
  if (Error E = readKeys(*Value, F))
    return damaged(Path, std::move(E));

  for (Language Lang : {Language::IR, Language::MIR})
    if (llvm::sys::fs::exists(joinPath(Folder, "reduced" + extensionOf(Lang))))
      F.Lang = Lang;
  std::string Extension = extensionOf(F.Lang).str();
  const std::pair<std::string, std::string *> Files[] = {
      {"original" + Extension, &F.Original},
      {"reduced" + Extension, &F.Reduced},
      {"output.txt", &F.Output},
      {"repro.sh", &F.Repro}};
  for (const auto &[Name, Content] : Files)
    if (Error E = readFile(joinPath(Folder, Name)).moveInto(*Content))
      return E;
  // A user may delete the symptoms that are dealt with.
  for (auto &[Signature, S] : F.Symptoms)
    S.Text = llvm::expectedToOptional(readFile(joinPath(Folder, S.fileName())))
                 .value_or("");
  std::erase_if(F.Symptoms,
                [](const auto &Entry) { return Entry.second.Text.empty(); });
  F.Shown.Listing =
      llvm::expectedToOptional(readFile(joinPath(Folder, ListingFile)))
          .value_or("");
  return F;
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

/// Lower is better: a case that fails, always, in C, and is small.
static auto qualityOf(const StoredFinding &F) {
  return std::tuple(F.State == Status::Fixed, !F.Reason.empty(),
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

bool absorb(StoredFinding &Into, StoredFinding Other) {
  Status State = combinedStatus(Into, Other);
  // The folder's name stays, and the kind may be part of it.
  bool Better =
      Other.name() == Into.name() && qualityOf(Other) < qualityOf(Into);
  if (Better)
    std::swap(Into, Other);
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
  if (!StringRef(Into.Note).contains(Other.Note))
    Into.Note = StringRef(Other.Note).contains(Into.Note)
                    ? Other.Note
                    : Into.Note + "\n" + Other.Note;
  if (Into.Link.empty())
    Into.Link = Other.Link;
  return Better;
}

} // namespace bpfhunt
