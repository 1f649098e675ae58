#include "cli/Subcommands.h"
#include "harness/readers/input/Load.h"
#include "harness/readers/log/PastedLog.h"
#include "harness/support/Files.h"
#include "harness/support/Json.h"
#include "harness/support/Text.h"
#include "llvm/Support/FileSystem.h"

namespace bpfhunt {

namespace {

struct Group {
  Finding What;
  std::vector<std::string> Logs;
};

class TriageLogs : public Subcommand {
public:
  void declare(Options &O) override {
    O.flag("--json", Json, "Print one line of JSON for each group");
    O.operands("LOG", Paths, "What a crashing LLVM tool printed");
  }
  Expected<int> run() override;
  bool stopsInGoodOrder() const override { return false; }

private:
  void print(const Group &G) const;

  bool Json = false;
  std::vector<std::string> Paths;
};

} // namespace

void TriageLogs::print(const Group &G) const {
  if (Json) {
    llvm::outs()
        << llvm::json::Object{{"kind", nameOf(G.What.Kind)},
                              {"signature", jsonText(G.What.signature())},
                              {"detail", jsonText(G.What.Detail)},
                              {"logs", llvm::json::Array(
                                           llvm::map_range(G.Logs, jsonText))}}
        << "\n";
    return;
  }
  llvm::outs() << formatv("{0}: {1} ({2})\n", nameOf(G.What.Kind),
                          oneLine(G.What.signature()),
                          plural(G.Logs.size(), "log"));
  for (StringRef Log : G.Logs)
    llvm::outs() << "  " << Log << "\n";
}

static Expected<std::string> readLog(StringRef Path) {
  if (uint64_t Size;
      !llvm::sys::fs::file_size(Path, Size) && Size > MaxCaseBytes)
    return makeError(formatv("{0}: the limit is {1} MiB; cut out the crash",
                             Path, MaxCaseBytes >> 20));
  return readFile(Path);
}

Expected<int> TriageLogs::run() {
  std::vector<Group> Groups;
  bool Unreadable = false;
  for (const std::string &Path : Paths) {
    Expected<std::string> Bytes = readLog(Path);
    if (!Bytes) {
      llvm::errs() << "bpfhunt: " << toString(Bytes.takeError()) << "\n";
      Unreadable = true;
      continue;
    }
    std::vector<Finding> Findings = findingsInLog(decodeText(*Bytes));
    if (Findings.empty())
      llvm::errs() << "bpfhunt: " << Path << ": it tells of no crash\n";
    for (const Finding &F : Findings) {
      auto Same = llvm::find_if(Groups, [&](const Group &G) {
        return G.What.signature() == F.signature();
      });
      Group &Own = Same == Groups.end() ? Groups.emplace_back(F) : *Same;
      if (Own.Logs.empty() || Own.Logs.back() != Path)
        Own.Logs.push_back(Path);
    }
  }
  llvm::sort(Groups, [](const Group &A, const Group &B) {
    return std::pair(B.Logs.size(), A.What.signature()) <
           std::pair(A.Logs.size(), B.What.signature());
  });
  for (const Group &G : Groups)
    print(G);
  if (!Json && !Groups.empty()) {
    llvm::outs().flush();
    llvm::errs() << "Next, ask for the source and the .sh that a crashing "
                    "clang writes, and give the .sh to 'bpfhunt export'.\n";
  }
  return Unreadable ? BadUsage : Groups.empty() ? NotJudged : Done;
}

std::unique_ptr<Subcommand> createTriage() {
  return std::make_unique<TriageLogs>();
}

} // namespace bpfhunt
