#include "fuzzers/report/Commands.h"

#include "harness/support/Files.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Program.h"

namespace bpfhunt {

std::string programName(bool FromAnywhere) {
  std::string Path = programPath();
  if (auto OnPath = llvm::sys::findProgramByName("bpfhunt");
      OnPath && llvm::sys::fs::equivalent(*OnPath, Path))
    return "bpfhunt";
  llvm::SmallString<128> Here;
  StringRef Below = Path;
  if (FromAnywhere || llvm::sys::fs::real_path(".", Here) ||
      !Below.consume_front(Here) || !Below.consume_front("/"))
    return Path;
  return (Below.contains('/') ? "" : "./") + Below.str();
}

std::vector<std::string> exportCommand(StringRef Program, const RunFolder &Run,
                                       const StoredFinding &F) {
  std::vector<std::string> Words{Program.str(), "export"};
  // Before --toolchain, so that it does not take the folder for its image.
  if (F.What.Kind == FindingKind::Load)
    Words.push_back("--kernel");
  if (Run.Totals.Runs.empty())
    return Words;
  const RunRecord &First = Run.Totals.Runs.front();
  llvm::append_values(Words, "--toolchain", First.Tools.Clang);
  if (First.Baseline && F.What.IsRegression)
    llvm::append_values(Words, "--against", First.Baseline->Clang);
  return Words;
}

} // namespace bpfhunt
