#include "fuzzers/hits/Examination.h"

#include "fuzzers/hits/Confirm.h"
#include "fuzzers/store/FindingJson.h"
#include "fuzzers/store/Format.h"
#include "harness/artifacts/SelfContained.h"
#include "harness/machines/kernel/Guest.h"
#include "harness/support/Files.h"
#include "harness/toolchain/Build.h"
#include "triage/blame/Blame.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

namespace bpfhunt {

namespace fs = llvm::sys::fs;
namespace json = llvm::json;

/// A nightly run meets a new build each day, and needs only the last few.
static constexpr auto MaxAge = std::chrono::days(14);

static std::string openCache() {
  llvm::SmallString<128> Home;
  std::optional<uint64_t> Own =
      llvm::expectedToOptional(hashFile(programPath()));
  if (!Own || !llvm::sys::path::cache_directory(Home))
    return "";
  std::string Root = joinPath(Home, "bpfhunt/replays");
  if (auto Folders = llvm::expectedToOptional(listFolder(Root)))
    for (const std::string &Folder : *Folders)
      if (fs::file_status Status; !fs::status(Folder, Status) &&
                                  Status.getLastModificationTime() + MaxAge <
                                      std::chrono::system_clock::now())
        fs::remove_directories(Folder);
  // Another bpfhunt may have other oracles.
  return joinPath(Root, formatv("{0:x-16}-", *Own));
}

/// Empty if there is no cache, or the build's content does not tell what it
/// does.
static std::string cacheFileOf(const Toolchain &T, const Case &C,
                               bool IsPatient) {
  static const std::string Prefix = openCache();
  if (Prefix.empty() || T.Build.empty() || T.IsScript ||
      (C.MustLoad && !selectedKernel().empty()))
    return "";
  std::string Key =
      formatv("{0} {1} {2} {3}\n{4}\n{5}", IsPatient, T.Worker.empty(),
              extensionOf(C.Lang), C.FileName, C.text(), C.Source);
  return formatv("{0}{1}/{2:x-16}.json", Prefix, T.Build,
                 llvm::xxh3_64bits(Key));
}

static std::optional<Examination> load(StringRef Path, const Case &C) {
  std::optional<json::Value> Value =
      llvm::expectedToOptional(readVersioned(Path));
  if (!Value)
    return std::nullopt;
  Examination Known{.SelfContained = C};
  Known.SelfContained.Folder.clear();
  Known.SelfContained.FileName.clear();
  json::Path::Root Root;
  json::ObjectMapper Keys(*Value, Root);
  if (Keys && Keys.map("findings", Known.Result.Findings) &&
      Keys.map("output", Known.Result.Output) &&
      Keys.map("causes", Known.Causes) && Keys.map("gaps", Known.Gaps))
    return Known;
  return std::nullopt;
}

/// A cache that cannot be written only costs time.
static void save(StringRef Path, const Examination &Done) {
  json::Object Keys{{"format", StoreFormat},
                    {"findings", Done.Result.Findings},
                    {"output", jsonText(Done.Result.Output)},
                    {"causes", toObject(Done.Causes)},
                    {"gaps", toObject(Done.Gaps)}};
  consumeError(makeFolder(llvm::sys::path::parent_path(Path)));
  consumeError(replaceFile(Path, printJson(std::move(Keys))));
}

Expected<Examination> examine(Judge &J, const Case &C,
                              const ExamineOptions &Options) {
  std::string Path =
      Options.UsesCache ? cacheFileOf(J.toolchain(), C, Options.IsPatient) : "";
  if (std::optional<Examination> Known =
          Path.empty() ? std::nullopt : load(Path, C))
    return std::move(*Known);

  Examination Done;
  const Verdict &V = Done.Result;
  if (Error E = J.judge(C, {Options.IsPatient ? HangSeconds : SearchSeconds})
                    .moveInto(Done.Result))
    return E;
  for (const Finding &F : V.Findings) {
    Expected<std::string> Cause = blame(J, C, F);
    if (!Cause)
      return Cause.takeError();
    Done.Causes[F.signature()] = jsonText(*Cause);
  }
  Done.Gaps[""] = jsonText(V.gapFor(std::nullopt));
  for (FindingKind Kind : AllKinds)
    Done.Gaps[nameOf(Kind).str()] = jsonText(V.gapFor(Kind));
  if (Error E = selfContained(J.compiler(), C).moveInto(Done.SelfContained))
    return E;
  if (Error E = requireUnchangedBuilds())
    return E;
  // A header may change, or turn up where one was missing.
  if (!Path.empty() && !V.Refusal && Done.SelfContained.Source == C.Source &&
      Done.SelfContained.FileName.empty())
    save(Path, Done);
  return Done;
}

} // namespace bpfhunt
