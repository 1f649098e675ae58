// Finds the inputs in a folder.

#include "harness/readers/input/CompilationDatabase.h"
#include "harness/support/Files.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace bpfhunt {

namespace fs = llvm::sys::fs;

static bool isWanted(StringRef Path) {
  // CMake keeps there the sources that it probes a compiler with.
  if (StringRef Name = llvm::sys::path::filename(Path);
      Name.starts_with(".") || Name == "CompilerIdC" || Name == "CompilerIdCXX")
    return false;
  // A link to a folder may lead back up.
  if (fs::is_directory(Path))
    return !fs::is_symlink_file(Path);
  if (extensionOfPath(Path) == ".o")
    return !llvm::errorToBool(loadObject(Path).takeError());
  return languageOf(Path) &&
         !llvm::is_contained({".h", ".hpp"}, extensionOfPath(Path));
}

static Error collect(StringRef Path, std::vector<InputFile> &Inputs) {
  if (!fs::is_directory(Path) || fs::exists(joinPath(Path, "finding.json"))) {
    Inputs.push_back({Path.str()});
    return Error::success();
  }
  Expected<std::vector<std::string>> Entries = listFolder(Path);
  if (!Entries)
    return Entries.takeError();
  for (StringRef Entry : llvm::make_filter_range(*Entries, isWanted))
    if (Error E = collect(Entry, Inputs))
      return E;
  return Error::success();
}

Expected<std::vector<InputFile>> listInputs(StringRef Path) {
  if (extensionOfPath(Path) == ".json")
    return readCompilationDatabase(Path);
  std::vector<InputFile> Inputs;
  if (Error E = collect(Path, Inputs))
    return E;
  if (std::string Database = joinPath(Path, "compile_commands.json");
      fs::exists(Database)) {
    if (Inputs.empty())
      return readCompilationDatabase(Database);
    llvm::errs()
        << "bpfhunt: warning: to judge the project with its own flags, give '"
        << Database << "' in place of its folder\n";
  }
  if (Inputs.empty())
    return makeError("'" + Path +
                     "' holds no source, no BPF object and no finding");
  return Inputs;
}

} // namespace bpfhunt
