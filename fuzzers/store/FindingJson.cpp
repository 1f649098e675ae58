#include "fuzzers/store/FindingJson.h"

namespace bpfhunt {

namespace json = llvm::json;

static json::Value keysOf(const std::optional<Attribution> &By) {
  if (!By)
    return nullptr;
  return json::Object{{"pass", jsonText(By->Pass)},
                      {"construct", jsonText(By->Construct)},
                      {"flags", jsonText(By->Flags)},
                      {"fault", jsonText(By->Fault)}};
}

static bool fromJSON(const json::Value &Value, Attribution &By,
                     json::Path Where) {
  json::ObjectMapper Keys(Value, Where);
  return Keys && Keys.map("pass", By.Pass) &&
         Keys.map("construct", By.Construct) && Keys.map("flags", By.Flags) &&
         Keys.map("fault", By.Fault);
}

json::Object keysOf(const Finding &F) {
  return json::Object{
      {"kind", nameOf(F.Kind)},
      {"signature", jsonText(F.signature())},
      {"cause", jsonText(F.Cause)},
      {"detail", jsonText(F.Detail)},
      {"regression", F.IsRegression},
      {"origin", jsonText(F.Origin)},
      {"evidence", json::Object{{"rule", jsonText(F.Rule)},
                                {"pass", jsonText(F.Site.Pass)},
                                {"frames", jsonText(F.Site.Frames)},
                                {"opcode", jsonText(F.Site.Opcode)},
                                {"overflow", F.Site.OverflowsStack},
                                {"patch", F.Mend.Fault},
                                {"patch_in_data", F.Mend.IsInData},
                                {"blamed", keysOf(F.Blamed)},
                                {"optional_oracle", F.OptionalOracle},
                                {"loss", F.IsLoss},
                                {"lost", F.IsLoss ? json::Array(llvm::map_range(
                                                        F.Places, jsonText))
                                                  : json::Array()}}}};
}

/// The migration for files without evidence, which have it only in the
/// signature.
static void recoverEvidence(StringRef Signature, Finding &F) {
  F = {F.Kind, "", F.Detail, F.Cause};
  auto Cut = [&](StringRef Mark) {
    auto [Head, Tail] = Signature.rsplit(Mark);
    Signature = Head;
    return Tail;
  };
  if (F.Kind == FindingKind::Verifier) {
    F.Site.Pass = Cut(" after ");
    F.Site.Opcode = Cut(" on ");
  } else if (Signature.starts_with("stack overflow through ")) {
    F.Site = {.Frames = Cut(" through ").str(), .OverflowsStack = true};
  } else if (F.Kind < FindingKind::Fatal) {
    F.Site.Frames = Cut(" at ");
    F.Site.Pass = Cut(" in pass '").rtrim('\'');
  }
  F.Rule = Signature;
}

bool fromJSON(const json::Value &Value, Finding &F, json::Path Where) {
  json::ObjectMapper Keys(Value, Where);
  std::string KindName, Signature;
  if (!Keys || !Keys.map("kind", KindName) ||
      !Keys.map("signature", Signature) || !Keys.map("cause", F.Cause) ||
      !Keys.mapOptional("detail", F.Detail))
    return false;
  std::optional<FindingKind> Kind = parseKind(KindName);
  if (!Kind) {
    Where.field("kind").report("there is no such kind");
    return false;
  }
  F.Kind = *Kind;
  if (const json::Value *Evidence = Value.getAsObject()->get("evidence")) {
    json::ObjectMapper Parts(*Evidence, Where.field("evidence"));
    std::vector<std::string> Lost;
    if (!Parts || !Parts.map("rule", F.Rule) ||
        !Parts.map("pass", F.Site.Pass) ||
        !Parts.map("frames", F.Site.Frames) ||
        !Parts.map("opcode", F.Site.Opcode) ||
        !Parts.map("overflow", F.Site.OverflowsStack) ||
        !Parts.map("patch", F.Mend.Fault) ||
        !Parts.map("patch_in_data", F.Mend.IsInData) ||
        !Parts.mapOptional("optional_oracle", F.OptionalOracle) ||
        !Parts.mapOptional("loss", F.IsLoss) ||
        !Parts.map("blamed", F.Blamed) || !Parts.mapOptional("lost", Lost))
      return false;
    F.Places = {Lost.begin(), Lost.end()};
  }
  if (F.signature() != Signature)
    recoverEvidence(Signature, F);
  if (F.signature() != Signature)
    F = {F.Kind, Signature, F.Detail, F.Cause};
  return Keys.mapOptional("regression", F.IsRegression) &&
         Keys.mapOptional("origin", F.Origin);
}

} // namespace bpfhunt
