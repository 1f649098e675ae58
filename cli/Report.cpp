#include "fuzzers/report/Report.h"
#include "cli/Subcommands.h"
#include "harness/support/Files.h"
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

Expected<int> Report::run() {
  static const std::map<StringRef, std::string (*)(const RunFolder &)> Writers =
      {{".html", writeHtml}, {".md", writeMarkdown}, {".xml", writeJUnit}};
  if (Outputs.empty())
    for (StringRef Name : {"report.html", "report.md", "junit.xml"})
      Outputs.push_back(joinPath(Folder, Name));
  for (StringRef Path : Outputs)
    if (!Writers.count(llvm::sys::path::extension(Path)))
      return makeError("'" + Path + "' must end in .html, .md or .xml");

  Expected<RunFolder> Run = readRunFolder(Folder);
  if (!Run)
    return Run.takeError();
  for (StringRef Path : Outputs) {
    if (Error E = replaceFile(
            Path, Writers.at(llvm::sys::path::extension(Path))(*Run)))
      return E;
    llvm::outs() << Path << "\n";
  }
  return Done;
}

std::unique_ptr<Subcommand> createReport() {
  return std::make_unique<Report>();
}

} // namespace bpfhunt
