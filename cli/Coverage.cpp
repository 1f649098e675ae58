#include "cli/Subcommands.h"
#include "fuzzers/corpus/Corpus.h"
#include "fuzzers/coverage/CoverageReport.h"
#include "fuzzers/coverage/Feedback.h"
#include "fuzzers/hits/Confirm.h"
#include "harness/support/Text.h"
#include "harness/toolchain/Probes.h"
#include "harness/toolchain/process/Interrupt.h"

namespace bpfhunt {

namespace {

class Coverage : public Subcommand {
public:
  void declare(Options &O) override {
    O.flag("--json", Json,
           "Print JSON, with the missed blocks of every function");
    O.oracles(Oracles);
    O.operands("PATH", Paths,
               "Cases, or folders of cases or of a guided run's corpus");
  }
  Expected<int> run() override;

private:
  Error compileFile(StringRef File, Compiler &Compile);

  bool Json = false;
  std::vector<std::string> Paths, Oracles;
  Capabilities Supported;
  uint64_t Compiled = 0, Failed = 0;
};

} // namespace

Error Coverage::compileFile(StringRef File, Compiler &Compile) {
  Expected<std::optional<Candidate>> C = loadEntry(File, Supported);
  if (!C || !*C)
    return C.takeError();
  Case &Input = (*C)->Made.Input;
  Input.askFor(Oracles);
  Artifacts Made(Input, Compile);
  Made.compileWith(Compile, SearchSeconds);
  ++(Made.compilation().succeeded() ? Compiled : Failed);
  // These oracles alone run the printer, the assembler and the disassembler.
  return asksForOptionalOracle(Input)
             ? runOracles(Made, {.TrustsCalls = true}).takeError()
             : Made.takeError();
}

Expected<int> Coverage::run() {
  std::vector<std::string> Files;
  for (StringRef Path : Paths) {
    Expected<std::vector<std::string>> Listed = listCorpus(Path);
    if (!Listed)
      return Listed.takeError();
    llvm::append_range(Files, *Listed);
  }
  Expected<Toolchain> T = findToolchain("builtin");
  if (!T)
    return T.takeError();
  if (Error E = probeAll(*T).moveInto(Supported))
    return E;
  Expected<BlockTable> Blocks = readBlockTable(*T);
  if (!Blocks)
    return Blocks.takeError();
  if (Blocks->Addresses.empty())
    return makeError("coverage can be measured only on x86-64");
  Expected<std::unique_ptr<Feedback>> Seen = Feedback::create(*Blocks);
  if (!Seen)
    return Seen.takeError();
  Expected<std::unique_ptr<Compiler>> Compile = (*Seen)->createCompiler(*T);
  if (!Compile)
    return Compile.takeError();

  bool Unreadable = false;
  std::vector<uint8_t> Reached(Blocks->Addresses.size());
  for (StringRef File : Files) {
    (*Seen)->start();
    if (Error E = compileFile(File, **Compile)) {
      if (interrupted())
        return E;
      llvm::errs() << "bpfhunt: " << toString(std::move(E)) << "\n";
      Unreadable = true;
    }
    for (Signal Block : (*Seen)->stop(Feedback::Sightings))
      if (Block < Reached.size())
        Reached[Block] = 1;
  }
  llvm::errs() << plural(Compiled + Failed, "case") << ", of which " << Failed
               << " failed to compile\n";
  (Json ? printCoverageAsJson : printCoverage)(*Blocks, Reached, llvm::outs());
  return Unreadable ? BadUsage : Done;
}

std::unique_ptr<Subcommand> createCoverage() {
  return std::make_unique<Coverage>();
}

} // namespace bpfhunt
