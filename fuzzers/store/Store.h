// A run's folder. Whenever the process dies, every finding in it is whole:
// each is written aside and moved in by one rename.

#ifndef BPFHUNT_FUZZERS_STORE_STORE_H
#define BPFHUNT_FUZZERS_STORE_STORE_H

#include "fuzzers/store/StoredFinding.h"
#include "fuzzers/store/Summary.h"
#include "harness/toolchain/process/Child.h"

namespace bpfhunt {

struct RunFolder {
  Summary Totals;
  /// Ranked.
  std::vector<StoredFinding> Findings;
};

bool isRunFolder(StringRef Folder);

/// Reads without locking, so it also works on a run in progress.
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

  /// Writes \p F, or folds it into the finding that has its cause. Returns
  /// whether that changed what a user sees: a new cause, or a new status.
  Expected<bool> add(StoredFinding F);
  /// Writes \p F over the finding of its name, which exists.
  Error replace(const StoredFinding &F);
  Error remove(const std::string &Name);
  /// Counts more hits of a finding. save() writes them.
  void addHits(const std::string &Name, const std::string &Run,
               const std::string &Key, uint64_t Count);
  Error save();

private:
  Store(StringRef Folder, Descriptor Lock)
      : Folder(Folder), Lock(std::move(Lock)) {}
  std::string aside(StringRef Name) const;
  /// Rewrites finding.json alone.
  Error saveJson(StringRef Name, const StoredFinding &F) const;
  /// Writes the whole folder aside, and renames it into place.
  Error moveIn(const StoredFinding &F, bool Replace);

  std::string Folder;
  Descriptor Lock;
  Summary Totals;
  std::map<std::string, StoredFinding> Findings;
  std::set<std::string> Unsaved;
};

} // namespace bpfhunt

#endif
