// Finds the inputs in a folder.

#include "harness/readers/input/Load.h"
#include "harness/support/Files.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace bpfhunt {

namespace fs = llvm::sys::fs;

static Error collect(StringRef Path, std::vector<std::string> &Inputs) {
  if (!fs::is_directory(Path) || fs::exists(joinPath(Path, "finding.json"))) {
    Inputs.push_back(Path.str());
    return Error::success();
  }
  Expected<std::vector<std::string>> Entries = listFolder(Path);
  if (!Entries)
    return Entries.takeError();
  for (StringRef Entry : *Entries) {
    // A link to a folder may lead back up.
    bool IsWanted = fs::is_directory(Entry)
                        ? !fs::is_symlink_file(Entry)
                        : languageOf(Entry) && !Entry.ends_with(".h");
    if (IsWanted && !llvm::sys::path::filename(Entry).starts_with("."))
      if (Error E = collect(Entry, Inputs))
        return E;
  }
  return Error::success();
}

Expected<std::vector<std::string>> listInputs(StringRef Path) {
  std::vector<std::string> Inputs;
  if (Error E = collect(Path, Inputs))
    return E;
  if (Inputs.empty())
    return makeError("'" + Path +
                     "' holds no C, IR or machine IR, and no finding");
  return Inputs;
}

} // namespace bpfhunt
