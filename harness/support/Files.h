// Whole-file reading and writing, and scratch folders.

#ifndef BPFHUNT_HARNESS_SUPPORT_FILES_H
#define BPFHUNT_HARNESS_SUPPORT_FILES_H

#include "harness/support/LLVM.h"

#include <memory>
#include <string>
#include <vector>

namespace bpfhunt {

std::string joinPath(const Twine &Folder, const Twine &Name);
std::string absolutePath(const Twine &Path);

Expected<std::string> readFile(const Twine &Path);

/// Writes in place. For scratch files, which nobody reads after a crash.
Error writeFile(const Twine &Path, StringRef Content);

/// Ends the name of a file that replaceFile() has not finished.
constexpr StringRef UnfinishedSuffix = ".part";

/// Writes by rename, so that \p Path is always whole, old or new.
Error replaceFile(const Twine &Path, StringRef Content,
                  bool Executable = false);

/// A new file. If it is \p Durable, it is on the disk when this returns.
Error createFile(const Twine &Path, StringRef Content, bool Executable,
                 bool Durable);

Error moveFile(const Twine &From, const Twine &To);

Error makeFolder(const Twine &Path);

/// The paths of the entries of \p Folder, sorted.
Expected<std::vector<std::string>> listFolder(const Twine &Folder);

/// The path of the running program.
std::string programPath();

/// The path of a file that is built or installed with the program.
std::string resourcePath(StringRef Name);

/// A private folder under TMPDIR, removed with its owner. Folders that a killed
/// process left behind are removed by the next process that makes one.
class ScratchFolder {
public:
  static Expected<std::unique_ptr<ScratchFolder>> create();
  ScratchFolder(const ScratchFolder &) = delete;
  ~ScratchFolder();

  const std::string &path() const { return Path; }
  std::string file(const Twine &Name) const { return joinPath(Path, Name); }

private:
  ScratchFolder(std::string Path, int Lock)
      : Path(std::move(Path)), Lock(Lock) {}

  std::string Path;
  int Lock;
};

} // namespace bpfhunt

#endif
