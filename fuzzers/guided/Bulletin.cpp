#include "fuzzers/guided/Bulletin.h"
#include "harness/support/Json.h"

namespace bpfhunt {

namespace json = llvm::json;

std::string Bulletin::encode() const {
  std::vector<std::vector<std::string>> Findings;
  for (const Finding &F : Result.Findings)
    Findings.push_back({nameOf(F.Is).str(), jsonText(F.Signature),
                        jsonText(F.Detail), jsonText(F.Cause)});
  // The entry follows as it is: it need not be UTF-8.
  return formatv(
      "{0}\n{1}",
      json::Value(json::Object{{"family", Family},
                               {"features", Features},
                               {"findings", Findings},
                               {"outcome", static_cast<int>(Result.outcome())},
                               {"seconds", CpuSeconds},
                               {"compiles", Compiles},
                               {"blocks", NewBlocks}}),
      Entry);
}

std::optional<Bulletin> Bulletin::decode(StringRef Message) {
  auto [Head, Entry] = Message.split('\n');
  std::optional<json::Value> Value =
      llvm::expectedToOptional(json::parse(Head));
  if (!Value)
    return std::nullopt;
  Bulletin B{Entry.str()};
  std::vector<std::vector<std::string>> Findings;
  int Is = 0;
  json::Path::Root Root;
  json::ObjectMapper Keys(*Value, Root);
  if (!Keys || !Keys.map("family", B.Family) ||
      !Keys.map("features", B.Features) || !Keys.map("findings", Findings) ||
      !Keys.map("outcome", Is) || !Keys.map("seconds", B.CpuSeconds) ||
      !Keys.map("compiles", B.Compiles) || !Keys.map("blocks", B.NewBlocks))
    return std::nullopt;
  for (const std::vector<std::string> &F : Findings)
    B.Result.add({*parseKind(F.at(0)), F.at(1), F.at(2), F.at(3)});
  if (Outcome(Is) > Outcome::Finding)
    B.Result.Refusal = Outcome(Is);
  return B;
}

} // namespace bpfhunt
