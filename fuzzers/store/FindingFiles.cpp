#include "fuzzers/store/FindingFiles.h"

#include "fuzzers/store/FindingJson.h"
#include "fuzzers/store/Format.h"
#include "fuzzers/store/Ranking.h"
#include "harness/readers/input/Load.h"
#include "harness/support/Files.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/xxhash.h"

namespace bpfhunt {

namespace json = llvm::json;

static constexpr StringRef ListingFile = "listing.txt";

static std::string hashOf(StringRef Text) {
  return formatv("{0:x-16}", llvm::xxh3_64bits(Text));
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

/// All but finding.json, which tells of them.
static std::map<std::string, std::string> plainFilesOf(const StoredFinding &F) {
  std::map<std::string, std::string> Files{
      {("original" + extensionOf(F.Lang)).str(), F.Original},
      {F.reducedFile(), F.Reduced},
      {"output.txt", F.Output},
      {"repro.sh", F.Repro}};
  for (const auto &[Signature, S] : F.Symptoms)
    Files[S.fileName()] = S.Text;
  if (!F.Shown.Listing.empty())
    Files[ListingFile.str()] = F.Shown.Listing;
  return Files;
}

static json::Object rankKeysOf(const StoredFinding &F) {
  json::Object Keys = keysOf(rankOf(F));
  if (F.Shown.Exposed)
    for (auto &[Name, Value] : keysOf(*F.Shown.Exposed))
      Keys[Name] = std::move(Value);
  return Keys;
}

static json::Object recordOf(const StoredFinding &F) {
  json::Object Hashes;
  for (const auto &[Name, Content] : plainFilesOf(F))
    Hashes[Name] = F.Edited.count(Name) ? "edited" : hashOf(Content);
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
      {"ranked_by", rankKeysOf(F)},
      {"kernel", F.Shown.Kernel},
      {"symptoms", json::Array(llvm::make_second_range(F.Symptoms))},
      {"file_hashes", std::move(Hashes)},
      {"note", jsonText(F.Users.Note)},
      {"link", jsonText(F.Users.Link)}};
  for (auto &[Name, Value] : keysOf(F.What))
    Keys[Name] = std::move(Value);
  return Keys;
}

std::string describeAsJson(const StoredFinding &F) {
  json::Object Keys = recordOf(F);
  for (const auto &[Name, Value] : F.Users.Keys)
    Keys.try_emplace(Name, Value);
  return printJson(std::move(Keys));
}

std::map<std::string, std::string> filesOf(const StoredFinding &F) {
  std::map<std::string, std::string> Files = plainFilesOf(F);
  Files[FindingFile.str()] = describeAsJson(F);
  return Files;
}

Provenance provenanceOf(const StoredFinding &F, StringRef Folder) {
  Provenance From{Folder.str(), {FindingFile.str()}};
  for (const auto &[Name, Content] : plainFilesOf(F))
    if (uint64_t Size; !F.Edited.count(Name) ||
                       llvm::sys::fs::file_size(joinPath(Folder, Name), Size) ||
                       !Size)
      From.OurFiles.insert(Name);
  return From;
}

/// People also write a note or a link as a list, a number or null.
static std::string textOf(const json::Value *Value) {
  if (!Value || Value->getAsNull())
    return "";
  if (const json::Array *Lines = Value->getAsArray())
    return llvm::join(
        llvm::map_range(*Lines,
                        [](const json::Value &Line) { return textOf(&Line); }),
        "\n");
  return Value->getAsString() ? Value->getAsString()->str()
                              : formatv("{0}", *Value).str();
}

static Annotations annotationsIn(const json::Object &Keys) {
  static const json::Object Ours = recordOf({});
  Annotations Users{textOf(Keys.get("note")), textOf(Keys.get("link"))};
  for (const auto &[Name, Value] : Keys)
    if (!Ours.get(Name))
      Users.Keys.emplace(Name.str(), Value);
  return Users;
}

Expected<Annotations> readAnnotations(StringRef Folder) {
  Expected<json::Value> Value = readVersioned(joinPath(Folder, FindingFile));
  if (!Value)
    return Value.takeError();
  return annotationsIn(*Value->getAsObject());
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
      !Keys.mapOptional("kernel", F.Shown.Kernel))
    return Root.getError();

  std::optional<Status> State = parseStatus(StatusName);
  if (!State)
    return makeError("there is no status '" + StatusName + "'");
  F.State = *State;
  if (const json::Object *Ranked = Value.getAsObject()->getObject("ranked_by"))
    F.Shown.Exposed = readExposure(*Ranked);
  F.Users = annotationsIn(*Value.getAsObject());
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

  // Any of these may have been deleted, to save space or once it was dealt
  // with.
  auto Read = [&](const Twine &Name) {
    return llvm::expectedToOptional(readFile(joinPath(Folder, Name)))
        .value_or("");
  };
  F.Lang = languageOfFinding(Folder);
  F.Original = Read("original" + extensionOf(F.Lang));
  F.Reduced = Read(F.reducedFile());
  F.Output = Read("output.txt");
  F.Repro = Read("repro.sh");
  F.Shown.Listing = Read(ListingFile);
  for (auto &[Signature, S] : F.Symptoms)
    S.Text = Read(S.fileName());
  std::erase_if(F.Symptoms,
                [](const auto &Entry) { return Entry.second.Text.empty(); });

  if (const json::Object *Hashes =
          Value->getAsObject()->getObject("file_hashes"))
    for (const auto &[Name, Content] : plainFilesOf(F))
      if (Hashes->getString(Name) != hashOf(Content))
        F.Edited.insert(Name);
  auto IsBlank = [](StringRef Text) {
    return StringRef(decodeText(Text)).trim().empty();
  };
  if (IsBlank(F.Reduced)) {
    if (IsBlank(F.Original))
      return makeError("'" + Folder + "' has lost its case");
    F.Reduced = F.Original;
    F.Edited.insert(F.reducedFile());
  }
  F.ReadFrom = provenanceOf(F, Folder);
  return F;
}

} // namespace bpfhunt
