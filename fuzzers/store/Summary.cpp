#include "fuzzers/store/Summary.h"

#include "fuzzers/store/Format.h"

#include <set>

namespace bpfhunt {

namespace json = llvm::json;

static constexpr std::pair<llvm::StringLiteral, uint64_t Tally::*> Numbers[] = {
    {"cases", &Tally::Cases},
    {"skipped", &Tally::Skipped},
    {"compiles", &Tally::Compiles}};

static constexpr std::pair<llvm::StringLiteral, Counts Tally::*> Tables[] = {
    {"verdicts", &Tally::Verdicts},
    {"families", &Tally::Families},
    {"features", &Tally::Features},
    {"family_hits", &Tally::FamilyHits},
    {"family_refusals", &Tally::FamilyRefusals},
    {"oracle_cases", &Tally::OracleCases},
    {"oracle_gaps", &Tally::OracleGaps},
    {"oracle_skips", &Tally::OracleSkips},
    {"unconfirmed", &Tally::Unconfirmed}};

void Tally::add(const Tally &Other) {
  CpuSeconds += Other.CpuSeconds;
  for (const auto &[Name, Number] : Numbers)
    this->*Number += Other.*Number;
  for (const auto &[Name, Table] : Tables)
    for (const auto &[Key, Count] : Other.*Table)
      (this->*Table)[Key] += Count;
  for (const auto &[Family, Seconds] : Other.FamilySeconds)
    FamilySeconds[Family] += Seconds;
}

std::string buildOf(const Toolchain &T) {
  return T.Version + (T.Worker.empty() ? "" : ", built in");
}

Tally Summary::total() const {
  Tally Total;
  for (const RunRecord &Run : Runs)
    Total.add(Run.Count);
  return Total;
}

std::vector<std::string> Summary::missingShards() const {
  // Shards that were given no seed each picked their own.
  std::map<uint64_t, std::set<uint64_t>> Present;
  for (const RunRecord &Run : Runs)
    Present[Run.Shards].insert(Run.Shard);
  std::vector<std::string> Missing;
  for (const auto &[Shards, Here] : Present)
    for (uint64_t Shard = 0; Shard < Shards; ++Shard)
      if (!Here.count(Shard))
        Missing.push_back(formatv("{0}/{1}", Shard, Shards));
  return Missing;
}

void Summary::add(RunRecord Run) {
  auto Same = llvm::find_if(
      Runs, [&](const RunRecord &Old) { return Old.Id == Run.Id; });
  if (Same == Runs.end())
    Runs.push_back(std::move(Run));
  else if (Run.Count.CpuSeconds >= Same->Count.CpuSeconds)
    *Same = std::move(Run);
}

static json::Object keysOf(const Tally &Count, const Toolchain &Tools) {
  json::Object Seconds;
  for (const auto &[Family, Spent] : Count.FamilySeconds)
    Seconds[Family] = roundSeconds(Spent);
  json::Object Keys{
      {"cpu_seconds", roundSeconds(Count.CpuSeconds)},
      {"family_seconds", std::move(Seconds)},
      {"toolchain", json::Object{{"clang", jsonText(Tools.Clang)},
                                 {"version", Tools.Version},
                                 {"release", Tools.Release},
                                 {"worker", jsonText(Tools.Worker)}}}};
  for (const auto &[Name, Number] : Numbers)
    Keys[Name] = Count.*Number;
  for (const auto &[Name, Table] : Tables)
    Keys[Name] = toObject(Count.*Table);
  return Keys;
}

json::Value toJSON(const Moment &M) {
  return json::Object{{"cpu_seconds", roundSeconds(M.CpuSeconds)},
                      {"cases", M.Cases},
                      {"blocks", M.Blocks}};
}

json::Value toJSON(const RunRecord &Run) {
  json::Object Keys = keysOf(Run.Count, Run.Tools);
  Keys["id"] = Run.Id;
  Keys["seed"] = Run.Seed;
  Keys["generators"] = Run.Generators;
  Keys["shard"] = Run.Shard;
  Keys["shards"] = Run.Shards;
  Keys["timeline"] = Run.Timeline;
  Keys["passing_cases"] =
      json::Array(llvm::map_range(Run.PassingCases, jsonText));
  Keys["finished"] = Run.Finished;
  Keys["seconds"] = roundSeconds(Run.Seconds);
  Keys["next_case"] = Run.NextCase;
  Keys["unfinished"] = Run.Unfinished;
  return Keys;
}

std::string describeAsJson(const Summary &S) {
  json::Object Keys =
      keysOf(S.total(), S.Runs.empty() ? Toolchain() : S.Runs.front().Tools);
  Keys["format"] = StoreFormat;
  Keys["runs"] = S.Runs;
  Keys["missing_shards"] = S.missingShards();
  return printJson(std::move(Keys));
}

bool fromJSON(const json::Value &Value, Moment &M, json::Path Where) {
  json::ObjectMapper Keys(Value, Where);
  return Keys && Keys.map("cpu_seconds", M.CpuSeconds) &&
         Keys.map("cases", M.Cases) && Keys.map("blocks", M.Blocks);
}

bool fromJSON(const json::Value &Value, Toolchain &Tools, json::Path Where) {
  json::ObjectMapper Keys(Value, Where);
  return Keys && Keys.map("clang", Tools.Clang) &&
         Keys.map("version", Tools.Version) &&
         Keys.map("release", Tools.Release) &&
         Keys.mapOptional("worker", Tools.Worker);
}

bool fromJSON(const json::Value &Value, RunRecord &Run, json::Path Where) {
  json::ObjectMapper Keys(Value, Where);
  return Keys && Keys.map("id", Run.Id) && Keys.map("toolchain", Run.Tools) &&
         Keys.map("seed", Run.Seed) && Keys.map("generators", Run.Generators) &&
         Keys.map("shard", Run.Shard) && Keys.map("shards", Run.Shards) &&
         Keys.map("timeline", Run.Timeline) &&
         Keys.map("passing_cases", Run.PassingCases) &&
         Keys.map("finished", Run.Finished) &&
         Keys.map("seconds", Run.Seconds) &&
         Keys.map("next_case", Run.NextCase) &&
         Keys.map("unfinished", Run.Unfinished) &&
         Keys.map("cpu_seconds", Run.Count.CpuSeconds) &&
         Keys.map("family_seconds", Run.Count.FamilySeconds) &&
         llvm::all_of(Numbers,
                      [&](const auto &N) {
                        return Keys.mapOptional(N.first, Run.Count.*N.second);
                      }) &&
         llvm::all_of(Tables, [&](const auto &T) {
           return Keys.mapOptional(T.first, Run.Count.*T.second);
         });
}

Expected<Summary> readSummary(StringRef Path) {
  Expected<json::Value> Value = readVersioned(Path);
  if (!Value)
    return Value.takeError();
  Summary S;
  json::Path::Root Root;
  if (!json::ObjectMapper(*Value, Root).map("runs", S.Runs))
    return damaged(Path, Root.getError());
  return S;
}

} // namespace bpfhunt
