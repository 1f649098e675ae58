// A run's folder. Whenever the process dies, every finding in it is whole.
// Users may add files and edit finding.json at any time, and lose nothing by
// it.

#ifndef BPFHUNT_FUZZERS_STORE_STORE_H
#define BPFHUNT_FUZZERS_STORE_STORE_H

#include "fuzzers/store/FindingFiles.h"
#include "fuzzers/store/FindingFolder.h"
#include "fuzzers/store/Summary.h"
#include "harness/toolchain/process/Child.h"

namespace bpfhunt {

struct RunFolder {
  Summary Totals;
  /// Ranked.
  std::vector<StoredFinding> Findings;
  /// The folders of findings that cannot be read.
  std::vector<std::string> Unreadable;
  /// As the user named it.
  std::string Path;
};

bool isRunFolder(StringRef Folder);
/// The folder of the finding \p Name in the run's folder \p Folder.
std::string findingFolder(StringRef Folder, StringRef Name);

/// Reads without locking, so it also works on a run in progress. A finding that
/// cannot be read is left out, with a warning.
Expected<RunFolder> readRunFolder(StringRef Folder);

/// The one writer of a folder. It is not thread-safe.
class Store {
public:
  /// Creates the folder if need be. Fails if another process is writing to it.
  static Expected<Store> open(StringRef Folder);

  Summary &summary() { return Totals; }
  /// By name.
  const std::map<std::string, StoredFinding> &findings() const {
    return Findings;
  }
  std::vector<StoredFinding> ranked() const;
  /// Whether any finding is new or back again.
  bool needsAttention() const;
  const std::string &folder() const { return Folder; }
  std::string folderOf(StringRef Name) const;
  /// The name of the finding that has the cause of \p F, or else that of \p F.
  /// One cause may show as two kinds, such as a crash and a verifier failure.
  std::string nameFor(const StoredFinding &F) const;

  /// The name of a reduced finding that fails and is the same defect as \p F,
  /// or "".
  std::string liveNameFor(const Finding &F) const;

  /// Writes \p F, or folds it into the finding that has its cause. Returns
  /// whether that changed what a user sees: a new cause, or a new status.
  Expected<bool> add(StoredFinding F);
  /// Writes \p F over the finding of its name, which exists. The annotations
  /// stay.
  Error replace(StoredFinding F);
  /// What the user put there goes to the finding \p Heir. If there is something
  /// and no such finding, \p Name stays.
  Error remove(const std::string &Name, const std::string &Heir);
  /// Copies such folders as they are, so that they can be mended on a later
  /// night.
  Error carryUnreadable(ArrayRef<std::string> Folders) const;
  /// For copies of what is safe elsewhere: only save() waits for the disk.
  void writeInBulk() { Writer.IsDurable = false; }
  /// Counts more hits of a finding. save() writes them.
  void addHits(const std::string &Name, const std::string &Run,
               const std::string &Key, uint64_t Count);
  Error save();

private:
  Store(StringRef Folder, Descriptor Lock);
  /// Takes in what the user has written since. False if that cannot be read.
  bool refresh(const std::string &Name);
  Error write(const std::string &Name, StoredFinding F);

  std::string Folder;
  Descriptor Lock;
  FolderWriter Writer;
  /// The names of the findings that have had each identityOf().
  std::map<std::string, std::set<std::string>> ByIdentity;
  Summary Totals;
  std::map<std::string, StoredFinding> Findings;
  std::set<std::string> Unsaved;
};

} // namespace bpfhunt

#endif
