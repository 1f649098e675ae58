#include "fuzzers/report/Report.h"
#include "cli/Subcommands.h"
#include "harness/support/Files.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace bpfhunt {

namespace {

class Report : public Subcommand {
public:
  void declare(Options &O) override {
    O.operand("DIR", Folder, "The folder of a run");
    O.paths("-o,--output", Outputs,
            "A .html, .md or .xml file (default: report.html, report.md and "
            "junit.xml in DIR)");
  }
  Expected<int> run() override;
  bool stopsInGoodOrder() const override { return false; }

private:
  std::string Folder;
  std::vector<std::string> Outputs;
};

} // namespace

static std::string contentOf(StringRef Path, const RunFolder &Run) {
  if (Path.ends_with(".md"))
    return writeMarkdown(Run);
  if (Path.ends_with(".xml"))
    return writeJUnit(Run);
  return writeHtml(
      Run, llvm::sys::fs::equivalent(
               llvm::sys::path::parent_path(absolutePath(Path)), Run.Path));
}

Expected<int> Report::run() {
  if (Outputs.empty())
    for (StringRef Name : {"report.html", "report.md", "junit.xml"})
      Outputs.push_back(joinPath(Folder, Name));
  for (StringRef Path : Outputs)
    if (!llvm::is_contained({".html", ".md", ".xml"},
                            llvm::sys::path::extension(Path)))
      return makeError("'" + Path + "' must end in .html, .md or .xml");

  Expected<RunFolder> Run = readRunFolder(Folder);
  if (!Run)
    return Run.takeError();
  for (StringRef Path : Outputs) {
    if (Error E = replaceFile(Path, contentOf(Path, *Run)))
      return E;
    llvm::outs() << Path << "\n";
  }
  return Done;
}

std::unique_ptr<Subcommand> createReport() {
  return std::make_unique<Report>();
}

} // namespace bpfhunt
