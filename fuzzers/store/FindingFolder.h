// Changes the folder of one finding, which is the user's too. Whenever the
// process dies, the finding is whole, and nothing of the user's is gone.

#ifndef BPFHUNT_FUZZERS_STORE_FINDINGFOLDER_H
#define BPFHUNT_FUZZERS_STORE_FINDINGFOLDER_H

#include "fuzzers/store/StoredFinding.h"

namespace bpfhunt {

class FolderWriter {
public:
  /// \p Aside is a folder of ours on the same file system as \p Findings.
  FolderWriter(std::string Findings, std::string Aside)
      : Findings(std::move(Findings)), Aside(std::move(Aside)) {}

  /// Completes what a process that died had begun.
  Error recover() const;

  /// Writes the files in which \p New differs from \p Old, which is null if
  /// there is none. A file that someone else wrote is kept as NAME.kept.EXT.
  Error write(StringRef Name, const StoredFinding *Old,
              const StoredFinding &New) const;

  /// Copies into the folder \p Name the user's files from \p From.
  Error copyUsersFiles(const Provenance &From, StringRef Name) const;

  Error remove(StringRef Name) const;

  /// Whether each file is on the disk before it counts as written.
  bool IsDurable = true;

private:
  Error moveIn(StringRef Ready, StringRef Name) const;

  std::string Findings, Aside;
};

/// The paths, within its folder, of the files that are not bpfhunt's.
std::vector<std::string> usersFilesIn(const Provenance &F);

} // namespace bpfhunt

#endif
