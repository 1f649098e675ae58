#include "fuzzers/store/Store.h"

#include "fuzzers/store/Ranking.h"
#include "harness/support/Files.h"
#include "triage/Identity.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <fcntl.h>
#include <sys/file.h>

namespace bpfhunt {

namespace fs = llvm::sys::fs;

static constexpr StringRef SummaryFile = "summary.json";
static constexpr StringRef FindingsFolder = "findings";
/// Holds what is being written or removed. Nothing in it is needed later.
static constexpr StringRef AsideFolder = ".aside";

bool isRunFolder(StringRef Folder) {
  return fs::exists(joinPath(Folder, SummaryFile)) ||
         fs::is_directory(joinPath(Folder, FindingsFolder));
}

static Error readSummaryIn(StringRef Folder, Summary &Totals) {
  std::string Path = joinPath(Folder, SummaryFile);
  return fs::exists(Path) ? readSummary(Path).moveInto(Totals)
                          : Error::success();
}

static Error
forEachFinding(StringRef Folder,
               function_ref<void(StringRef, StoredFinding)> Visit) {
  if (!fs::exists(joinPath(Folder, FindingsFolder)))
    return Error::success();
  Expected<std::vector<std::string>> Paths =
      listFolder(joinPath(Folder, FindingsFolder));
  if (!Paths)
    return Paths.takeError();
  for (const std::string &Path : *Paths) {
    Expected<StoredFinding> F = readFinding(Path);
    // A stray file is no finding, and a running campaign may just have removed
    // one.
    if (!F && !fs::is_directory(Path))
      consumeError(F.takeError());
    else if (!F)
      return F.takeError();
    else
      Visit(Path, std::move(*F));
  }
  return Error::success();
}

Expected<RunFolder> readRunFolder(StringRef Folder) {
  if (!isRunFolder(Folder))
    return makeError("'" + Folder + "' is not a run's folder: it has no " +
                     SummaryFile);
  RunFolder Run;
  if (Error E = readSummaryIn(Folder, Run.Totals))
    return E;
  if (Error E = forEachFinding(Folder, [&](StringRef, StoredFinding F) {
        Run.Findings.push_back(std::move(F));
      }))
    return E;
  rankFindings(Run.Findings);
  return Run;
}

Expected<Store> Store::open(StringRef Folder) {
  // A folder that is not ours to write is refused before anything is put in it.
  if (Summary Ignored; Error E = readSummaryIn(Folder, Ignored))
    return E;
  if (Error E = makeFolder(Folder))
    return E;
  Descriptor Lock(::open(joinPath(Folder, ".lock").c_str(),
                         O_RDWR | O_CREAT | O_CLOEXEC, 0666));
  if (Lock.get() < 0 || flock(Lock.get(), LOCK_EX | LOCK_NB))
    return makeError(errno == EWOULDBLOCK
                         ? "another bpfhunt is writing to '" + Folder +
                               "'; wait for it, or choose another folder"
                         : "cannot write to '" + Folder +
                               "': " + llvm::errnoAsErrorCode().message());

  Store S(Folder, std::move(Lock));
  if (Error E = readSummaryIn(Folder, S.Totals))
    return E;
  std::vector<std::pair<std::string, std::string>> Renamed;
  if (Error E = forEachFinding(Folder, [&](StringRef Path, StoredFinding F) {
        std::string Name = F.name();
        if (S.Findings.try_emplace(Name, std::move(F)).second &&
            llvm::sys::path::filename(Path) != Name)
          Renamed.emplace_back(Path, S.folderOf(Name));
      }))
    return E;
  for (const auto &[From, To] : Renamed)
    fs::rename(From, To);

  fs::remove_directories(joinPath(Folder, AsideFolder));
  for (StringRef Inside : {FindingsFolder, AsideFolder})
    if (Error E = makeFolder(joinPath(Folder, Inside)))
      return E;
  return S;
}

std::string Store::folderOf(StringRef Name) const {
  return joinPath(joinPath(Folder, FindingsFolder), Name);
}

std::string Store::nameFor(const StoredFinding &F) const {
  std::string Own = F.name();
  if (!Findings.count(Own) && F.isLiveCause())
    for (const auto &[Name, Other] : Findings)
      if (Other.isLiveCause() &&
          isSameDefect(Other.What, F.What, Shared::Build))
        return Name;
  return Own;
}

std::string Store::aside(StringRef Name) const {
  return joinPath(joinPath(Folder, AsideFolder), Name);
}

std::vector<StoredFinding> Store::ranked() const {
  std::vector<StoredFinding> All;
  llvm::append_range(All, llvm::make_second_range(Findings));
  rankFindings(All);
  return All;
}

bool Store::needsAttention() const {
  return llvm::any_of(Findings, [](const auto &Entry) {
    return bpfhunt::needsAttention(Entry.second.State);
  });
}

static Error move(const std::string &From, const std::string &To) {
  if (std::error_code Code = fs::rename(From, To))
    return makeError("cannot move '" + From + "' to '" + To +
                     "': " + Code.message());
  return Error::success();
}

/// Unlike replaceFile(), this leaves no part of a file in a finding's folder.
static Error replaceVia(const std::string &Aside, const std::string &Path,
                        StringRef Content) {
  if (Error E = replaceFile(Aside, Content))
    return E;
  return move(Aside, Path);
}

Error Store::saveJson(StringRef Name, const StoredFinding &F) const {
  return replaceVia(aside(FindingFile), joinPath(folderOf(Name), FindingFile),
                    describeAsJson(F));
}

Error Store::moveIn(const StoredFinding &F, bool Replace) {
  std::string Draft = aside(F.name()), Target = folderOf(F.name());
  if (Error E = makeFolder(Draft))
    return E;
  if (Error E = writeFinding(F, Draft))
    return E;
  if (!Replace)
    return move(Draft, Target);

  // Files that the user put beside ours stay.
  if (auto Paths = llvm::expectedToOptional(listFolder(Target)))
    for (StringRef Path : *Paths)
      if (StringRef Stem = llvm::sys::path::stem(Path);
          Stem != "original" && Stem != "reduced" && Stem != "listing" &&
          !Stem.starts_with(SymptomPrefix))
        fs::create_hard_link(Path,
                             joinPath(Draft, llvm::sys::path::filename(Path)));
  // NFS cannot exchange two folders, so there the files move one by one.
  if (renameat2(AT_FDCWD, Draft.c_str(), AT_FDCWD, Target.c_str(),
                RENAME_EXCHANGE))
    if (Error E = writeFinding(F, Target))
      return E;
  fs::remove_directories(Draft);
  return Error::success();
}

Expected<bool> Store::add(StoredFinding F) {
  std::string Name = nameFor(F);
  auto Found = Findings.find(Name);
  if (Found == Findings.end()) {
    if (Error E = moveIn(F, /*Replace=*/false))
      return E;
    Findings.emplace(Name, std::move(F));
    return true;
  }
  StoredFinding Merged = Found->second;
  bool CaseChanged = absorb(Merged, std::move(F));
  bool FilesChanged = CaseChanged || !Merged.Symptoms.empty() ||
                      Merged.Shown.Listing != Found->second.Shown.Listing;
  if (Error E = FilesChanged ? moveIn(Merged, /*Replace=*/true)
                             : saveJson(Name, Merged))
    return E;
  return std::exchange(Found->second, Merged).State != Merged.State;
}

Error Store::replace(const StoredFinding &F) {
  if (Error E = moveIn(F, /*Replace=*/true))
    return E;
  Findings.at(F.name()) = F;
  return Error::success();
}

Error Store::remove(const std::string &Name) {
  if (!Findings.erase(Name))
    return Error::success();
  Unsaved.erase(Name);
  Error Result = move(folderOf(Name), aside(Name));
  fs::remove_directories(aside(Name));
  return Result;
}

void Store::addHits(const std::string &Name, const std::string &Run,
                    const std::string &Key, uint64_t Count) {
  constexpr size_t MaxKeys = 64;
  auto Found = Findings.find(Name);
  if (Found == Findings.end())
    return;
  Found->second.Hits[Run] += Count;
  if (Found->second.SeenAs.size() < MaxKeys)
    Found->second.SeenAs.insert(Key);
  Unsaved.insert(Name);
}

Error Store::save() {
  for (const std::string &Name : std::exchange(Unsaved, {}))
    if (Error E = saveJson(Name, Findings.at(Name)))
      return E;
  return replaceVia(aside(SummaryFile), joinPath(Folder, SummaryFile),
                    describeAsJson(Totals));
}

} // namespace bpfhunt
