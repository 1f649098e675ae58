#include "fuzzers/store/Summary.h"

#include "fuzzers/store/Format.h"

#include <ctime>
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
    {"oracle_gap_reasons", &Tally::OracleGapReasons},
    {"oracle_skips", &Tally::OracleSkips},
    {"oracle_microseconds", &Tally::OracleMicroseconds},
    {"unconfirmed", &Tally::Unconfirmed},
    {"unexamined", &Tally::Unexamined},
    {"unstored", &Tally::Unstored},
    {"comparisons", &Tally::Comparisons},
    {"broken", &Tally::Broken},
    {"dismissed", &Tally::Dismissed},
    {"mended", &Tally::Mended},
    {"shared", &Tally::Shared},
    {"code_size", &Tally::CodeSizes}};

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

std::string Tally::keyOf(const Finding &F) {
  return jsonText((nameOf(F.Kind) + ": " + F.signature()).str());
}

void Tally::countVerdict(const Verdict &V) {
  ++Cases;
  ++Verdicts[nameOf(V.outcome()).str()];
  for (const OracleReport &R : V.Oracles) {
    OracleCases[R.Name] += R.applies();
    OracleMicroseconds[R.Name] += std::llround(R.Seconds * 1e6);
    OracleGaps[R.Name] += R.hasGap() && !R.Skipped->IsAccountedFor;
    if (!R.hasGap())
      continue;
    std::string Key = R.Name + ": " + jsonText(R.Skipped->Reason);
    ++OracleSkips[Key];
    if (!R.Skipped->IsAccountedFor)
      ++OracleGapReasons[Key];
  }
  if (!V.Against)
    return;
  const Comparison &C = *V.Against;
  ++Comparisons[nameOf(C.Kind).str()];
  for (auto [Table, Findings] : {std::pair(&Broken, &V.Findings),
                                 {&Mended, &C.Mended},
                                 {&Shared, &C.Shared}})
    for (const Finding &F : *Findings)
      if (Table != &Broken || F.IsRegression)
        ++(*Table)[keyOf(F)];
  for (const auto &[Name, Measure] :
       {std::pair<std::string, uint64_t CodeSize::*>("instructions",
                                                     &CodeSize::Instructions),
        {"stack_bytes", &CodeSize::StackBytes}}) {
    CodeSizes[Name + "_before"] += C.Before.*Measure;
    CodeSizes[Name + "_after"] += C.After.*Measure;
    CodeSizes[Name + "_grew"] += C.After.*Measure > C.Before.*Measure;
    CodeSizes[Name + "_shrank"] += C.After.*Measure < C.Before.*Measure;
  }
  for (const VerifierCost &Cost : C.Costs) {
    CodeSizes["processed_before"] += Cost.Before;
    CodeSizes["processed_after"] += Cost.After;
    CodeSizes["processed_grew"] += Cost.After > Cost.Before;
    CodeSizes["processed_shrank"] += Cost.After < Cost.Before;
    CodeSizes["processed_jumped"] += Cost.isJump();
  }
}

bool RunRecord::hasSameBuilds(const RunRecord &Other) const {
  return isSameBuild(Tools, Other.Tools) &&
         isSameBuild(Baseline.value_or(Toolchain()),
                     Other.Baseline.value_or(Toolchain()));
}

bool RunRecord::hasJudged() const {
  return Replayed || llvm::any_of(Count.Verdicts, [](const auto &Entry) {
           return Entry.second && llvm::is_contained({nameOf(Outcome::Ok),
                                                      nameOf(Outcome::Finding)},
                                                     Entry.first);
         });
}

bool Summary::hasWholeHistory() const {
  return llvm::any_of(Runs, [](const RunRecord &Run) {
    return Run.Replayed == Run.KnownCases;
  });
}

std::string RunRecord::describeBuilds() const {
  return nameOfBuild(Tools) +
         (Baseline ? ", against " + nameOfBuild(*Baseline) : "");
}

std::string currentTime() {
  std::time_t Now = std::time(nullptr);
  std::tm Parts = {};
  char Text[32];
  return {Text,
          std::strftime(Text, sizeof(Text), "%FT%TZ", gmtime_r(&Now, &Parts))};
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

json::Value toJSON(const Toolchain &Tools) {
  return json::Object{{"clang", jsonText(Tools.Clang)},
                      {"version", Tools.Version},
                      {"release", Tools.Release},
                      {"build", Tools.Build},
                      {"worker", jsonText(Tools.Worker)}};
}

static json::Object keysOf(const Tally &Count, const RunRecord &Run) {
  json::Object Seconds;
  for (const auto &[Family, Spent] : Count.FamilySeconds)
    Seconds[Family] = roundSeconds(Spent);
  json::Object Keys{{"cpu_seconds", roundSeconds(Count.CpuSeconds)},
                    {"family_seconds", std::move(Seconds)},
                    {"toolchain", Run.Tools},
                    {"against", Run.Baseline}};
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
  json::Object Keys = keysOf(Run.Count, Run);
  Keys["id"] = Run.Id;
  Keys["started"] = Run.Started;
  Keys["seed"] = Run.Seed;
  Keys["generators"] = Run.Generators;
  Keys["shard"] = Run.Shard;
  Keys["shards"] = Run.Shards;
  Keys["timeline"] = Run.Timeline;
  Keys["passing_cases"] =
      json::Array(llvm::map_range(Run.PassingCases, jsonText));
  Keys["still_passing"] =
      json::Array(llvm::map_range(Run.StillPassing, jsonText));
  Keys["known_cases"] = Run.KnownCases;
  Keys["replayed"] = Run.Replayed;
  Keys["finished"] = Run.Finished;
  Keys["seconds"] = roundSeconds(Run.Seconds);
  Keys["next_case"] = Run.NextCase;
  Keys["unfinished"] = Run.Unfinished;
  return Keys;
}

std::string describeAsJson(const Summary &S) {
  json::Object Keys =
      keysOf(S.total(), S.Runs.empty() ? RunRecord() : S.Runs.front());
  Keys["format"] = StoreFormat;
  Keys["runs"] = S.Runs;
  Keys["whole_history"] = S.hasWholeHistory();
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
         Keys.mapOptional("build", Tools.Build) &&
         Keys.mapOptional("worker", Tools.Worker);
}

bool fromJSON(const json::Value &Value, RunRecord &Run, json::Path Where) {
  json::ObjectMapper Keys(Value, Where);
  return Keys && Keys.map("id", Run.Id) && Keys.map("toolchain", Run.Tools) &&
         Keys.map("against", Run.Baseline) && Keys.map("seed", Run.Seed) &&
         Keys.map("generators", Run.Generators) &&
         Keys.map("shard", Run.Shard) && Keys.map("shards", Run.Shards) &&
         Keys.map("timeline", Run.Timeline) &&
         Keys.map("passing_cases", Run.PassingCases) &&
         Keys.mapOptional("still_passing", Run.StillPassing) &&
         Keys.mapOptional("known_cases", Run.KnownCases) &&
         Keys.mapOptional("replayed", Run.Replayed) &&
         Keys.mapOptional("started", Run.Started) &&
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
