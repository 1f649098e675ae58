#include "fuzzers/store/Exhibits.h"

namespace bpfhunt {

namespace json = llvm::json;

void Exhibits::complete(Exhibits Other) {
  if (Listing.empty())
    Listing = std::move(Other.Listing);
  if (Releases.size() < Other.Releases.size())
    Releases = std::move(Other.Releases);
  if (!Kernel)
    Kernel = std::move(Other.Kernel);
  if (!Exposed)
    Exposed = std::move(Other.Exposed);
}

json::Value toJSON(const ReleaseVerdict &V) {
  return json::Object{{"release", V.On.Release},
                      {"build", V.On.Build},
                      {"standing", nameOf(V.Kind)},
                      {"note", jsonText(V.Note)}};
}

bool fromJSON(const json::Value &Value, ReleaseVerdict &V, json::Path Where) {
  json::ObjectMapper Keys(Value, Where);
  std::string Name;
  if (!Keys || !Keys.map("release", V.On.Release) ||
      !Keys.mapOptional("build", V.On.Build) || !Keys.map("standing", Name) ||
      !Keys.mapOptional("note", V.Note))
    return false;
  using enum Standing;
  for (Standing Each : {Bad, Good, Declined, Other, Unjudged})
    if (nameOf(Each) == Name)
      V.Kind = Each;
  return true;
}

} // namespace bpfhunt
