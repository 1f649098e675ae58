#include "fuzzers/store/Store.h"

#include "fuzzers/store/Ranking.h"
#include "harness/support/Files.h"
#include "triage/Identity.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

namespace bpfhunt {

namespace fs = llvm::sys::fs;

static constexpr StringRef SummaryFile = "summary.json";
static constexpr StringRef FindingsFolder = "findings";
/// Holds what is being written or removed.
static constexpr StringRef AsideFolder = ".aside";

bool isRunFolder(StringRef Folder) {
  return fs::exists(joinPath(Folder, SummaryFile)) ||
         fs::is_directory(joinPath(Folder, FindingsFolder));
}

std::string findingFolder(StringRef Folder, StringRef Name) {
  return joinPath(joinPath(Folder, FindingsFolder), Name);
}

static Error readSummaryIn(StringRef Folder, Summary &Totals) {
  std::string Path = joinPath(Folder, SummaryFile);
  return fs::exists(Path) ? readSummary(Path).moveInto(Totals)
                          : Error::success();
}

static Error
forEachFinding(StringRef Folder, std::vector<std::string> &Unreadable,
               function_ref<void(StringRef, StoredFinding)> Visit) {
  if (!fs::exists(joinPath(Folder, FindingsFolder)))
    return Error::success();
  Expected<std::vector<std::string>> Paths =
      listFolder(joinPath(Folder, FindingsFolder));
  if (!Paths)
    return Paths.takeError();
  for (const std::string &Path : *Paths) {
    Expected<StoredFinding> F = readFinding(Path);
    if (F) {
      Visit(Path, std::move(*F));
      continue;
    }
    std::string Why = toString(F.takeError());
    // What has neither is the user's own, or a running campaign has just
    // removed it.
    if (fs::exists(joinPath(Path, FindingFile)) ||
        fs::exists(joinPath(Path, "repro.sh"))) {
      llvm::errs() << "bpfhunt: warning: a finding is left out: " << Why
                   << "\n";
      Unreadable.push_back(Path);
    }
  }
  return Error::success();
}

Expected<RunFolder> readRunFolder(StringRef Folder) {
  if (!isRunFolder(Folder))
    return makeError("'" + Folder + "' is not a run's folder: it has no " +
                     SummaryFile);
  RunFolder Run{.Path = Folder.str()};
  if (Error E = readSummaryIn(Folder, Run.Totals))
    return E;
  if (Error E = forEachFinding(Folder, Run.Unreadable,
                               [&](StringRef, StoredFinding F) {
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
  if (Error E = S.Writer.recover())
    return E;
  std::vector<std::string> Unreadable;
  if (Error E = forEachFinding(Folder, Unreadable,
                               [&](StringRef Path, StoredFinding F) {
                                 // A copy that the user made stays as it is.
                                 std::string Name = F.name();
                                 if (llvm::sys::path::filename(Path) != Name &&
                                     (fs::exists(S.folderOf(Name)) ||
                                      fs::rename(Path, S.folderOf(Name))))
                                   return;
                                 S.ByIdentity[identityOf(F.What)].insert(Name);
                                 S.Findings.emplace(Name, std::move(F));
                               }))
    return E;
  return S;
}

Store::Store(StringRef Folder, Descriptor Lock)
    : Folder(Folder), Lock(std::move(Lock)),
      Writer(joinPath(Folder, FindingsFolder), joinPath(Folder, AsideFolder)) {}

std::string Store::folderOf(StringRef Name) const {
  return findingFolder(Folder, Name);
}

std::string Store::liveNameFor(const Finding &F) const {
  if (auto Names = ByIdentity.find(identityOf(F)); Names != ByIdentity.end())
    for (const std::string &Name : Names->second)
      if (auto Found = Findings.find(Name);
          Found != Findings.end() && Found->second.isLiveCause())
        return Name;
  return "";
}

std::string Store::nameFor(const StoredFinding &F) const {
  std::string Own = F.name();
  std::string Other =
      !Findings.count(Own) && F.isLiveCause() ? liveNameFor(F.What) : "";
  return Other.empty() ? Own : Other;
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

bool Store::refresh(const std::string &Name) {
  std::optional<Annotations> Users =
      llvm::expectedToOptional(readAnnotations(folderOf(Name)));
  if (Users)
    Findings.at(Name).Users = std::move(*Users);
  return Users.has_value();
}

Error Store::write(const std::string &Name, StoredFinding F) {
  auto Old = Findings.find(Name);
  // All of a folder that the user has removed is written again.
  bool IsThere = Old != Findings.end() && fs::exists(folderOf(Name));
  if (Error E = Writer.write(Name, IsThere ? &Old->second : nullptr, F))
    return E;
  ByIdentity[identityOf(F.What)].insert(Name);
  Findings[Name] = std::move(F);
  return Error::success();
}

Expected<bool> Store::add(StoredFinding F) {
  std::string Name = nameFor(F);
  Provenance From = F.ReadFrom;
  bool IsNews = true;
  if (auto Found = Findings.find(Name); Found != Findings.end()) {
    refresh(Name);
    StoredFinding Merged = Found->second;
    absorb(Merged, std::move(F));
    IsNews = Merged.State != Found->second.State;
    F = std::move(Merged);
  }
  if (Error E = write(Name, std::move(F)))
    return E;
  if (Error E = Writer.copyUsersFiles(From, Name))
    return E;
  return IsNews;
}

Error Store::replace(StoredFinding F) {
  std::string Name = F.name();
  refresh(Name);
  F.Users = Findings.at(Name).Users;
  return write(Name, std::move(F));
}

Error Store::remove(const std::string &Name, const std::string &Heir) {
  if (!Findings.count(Name))
    return Error::success();
  bool IsReadable = refresh(Name);
  const StoredFinding &F = Findings.at(Name);
  Provenance From = provenanceOf(F, folderOf(Name));
  // A file of ours that the user has changed is theirs.
  for (const auto &[File, Content] : filesOf(F))
    if (File == FindingFile
            ? !IsReadable
            : llvm::expectedToOptional(readFile(joinPath(From.Folder, File))) !=
                  Content)
      From.OurFiles.erase(File);
  if (!F.Users.empty() || !usersFilesIn(From).empty()) {
    if (!Findings.count(Heir))
      return Error::success();
    refresh(Heir);
    StoredFinding Richer = Findings.at(Heir);
    Richer.Users.add(F.Users);
    if (Error E = write(Heir, std::move(Richer)))
      return E;
    if (Error E = Writer.copyUsersFiles(From, Heir))
      return E;
  }
  Findings.erase(Name);
  Unsaved.erase(Name);
  return fs::exists(From.Folder) ? Writer.remove(Name) : Error::success();
}

Error Store::carryUnreadable(ArrayRef<std::string> Folders) const {
  for (const std::string &From : Folders)
    if (Error E =
            Writer.copyUsersFiles({From}, llvm::sys::path::filename(From)))
      return E;
  return Error::success();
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
  // Unlike replaceFile() alone, this leaves no part of a file where users look.
  auto Replace = [&](const Twine &Path, StringRef Content) -> Error {
    std::string Draft = joinPath(joinPath(Folder, AsideFolder), "draft.json");
    if (Error E =
            createFile(Draft, Content, /*Executable=*/false, /*Durable=*/true))
      return E;
    return moveFile(Draft, Path);
  };
  for (const std::string &Name : std::exchange(Unsaved, {})) {
    // The user may be in the middle of an edit.
    if (!refresh(Name))
      Unsaved.insert(Name);
    else if (Error E = Replace(joinPath(folderOf(Name), FindingFile),
                               describeAsJson(Findings.at(Name))))
      return E;
  }
  if (!Writer.IsDurable && syncfs(Lock.get()))
    return makeError("cannot write to '" + Folder +
                     "': " + llvm::errnoAsErrorCode().message());
  return Replace(joinPath(Folder, SummaryFile), describeAsJson(Totals));
}

} // namespace bpfhunt
