#include "triage/rank/CorpusIndex.h"

#include "harness/support/Files.h"
#include "harness/support/Text.h"

#include "llvm/Support/Path.h"

namespace bpfhunt {

namespace json = llvm::json;
namespace path = llvm::sys::path;

static IndexEntry readEntry(const json::Object &Keys) {
  std::map<int64_t, Standing> ByRelease;
  using enum Standing;
  for (Standing Kind : {Unjudged, Other, Declined, Good, Bad})
    if (const json::Array *Releases = Keys.getArray(nameOf(Kind)))
      for (const json::Value &Release : *Releases)
        if (Release.getAsInteger() > 0)
          ByRelease[*Release.getAsInteger()] = Kind;
  IndexEntry Entry{.Exposed = readExposure(Keys),
                   .Report = Keys.getString("report").value_or("").str()};
  for (auto [Release, Kind] : ByRelease)
    Entry.Releases.push_back(
        {{.Release = static_cast<unsigned>(Release)}, Kind});
  return Entry;
}

IndexEntry lookUpInIndex(StringRef Path, std::optional<FindingKind> Kind) {
  std::string Index =
      llvm::expectedToOptional(
          readFile(joinPath(path::parent_path(Path), "index.jsonl")))
          .value_or("");
  for (StringRef Line : splitLines(Index)) {
    std::optional<json::Value> Value =
        llvm::expectedToOptional(json::parse(Line));
    const json::Object *Keys = Value ? Value->getAsObject() : nullptr;
    if (Keys && Keys->getString("file") == path::filename(Path) &&
        (!Kind || Keys->getString("kind") == nameOf(*Kind)))
      return readEntry(*Keys);
  }
  return {};
}

} // namespace bpfhunt
