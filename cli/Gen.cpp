#include "cli/Subcommands.h"
#include "generators/Generator.h"
#include "harness/support/Files.h"
#include "harness/toolchain/Probes.h"
#include "harness/toolchain/process/Interrupt.h"

namespace bpfhunt {

namespace {

class Gen : public Subcommand {
public:
  void declare(Options &O) override {
    O.toolchain(ToolchainName);
    O.generators(Names);
    O.number("--seed", Seed,
             "Gives the cases that 'run' makes from this seed (default: 0)");
    O.number("--count", Count, "How many cases (default: 1)");
    O.text("-o,--output", "DIR", Folder,
           "Write a file for each case here, not to standard output");
  }
  Expected<int> run() override;

private:
  std::string ToolchainName;
  std::string Folder;
  std::vector<std::string> Names;
  std::optional<uint64_t> Seed;
  std::optional<uint64_t> Count;
};

} // namespace

Expected<int> Gen::run() {
  Expected<Toolchain> T = findToolchain(ToolchainName);
  if (!T)
    return T.takeError();
  Expected<Capabilities> Supported = probeAll(*T);
  if (!Supported)
    return Supported.takeError();
  Expected<std::vector<const Family *>> Families =
      selectFamilies(Names, *Supported);
  if (!Families)
    return Families.takeError();
  if (!Folder.empty())
    if (Error E = makeFolder(Folder))
      return E;

  for (uint64_t Number = 0; Number < Count.value_or(1); ++Number) {
    if (interrupted())
      return makeError("interrupted");
    Drawn Draw = drawCase(*Families, Seed.value_or(0), Number);
    Expected<Generated> Made = Draw.From->Generate(Draw.Source, *Supported);
    if (!Made)
      return Made.takeError();
    std::string Name = formatv("{0,0+6}-{1}{2}", Number, Draw.From->Name,
                               extensionOf(Made->Input.Lang));
    if (Folder.empty())
      llvm::outs() << (Number ? "\n" : "") << Made->Input.text();
    else if (Error E = writeFile(joinPath(Folder, Name), Made->Input.text()))
      return E;
  }
  return Done;
}

std::unique_ptr<Subcommand> createGen() { return std::make_unique<Gen>(); }

} // namespace bpfhunt
