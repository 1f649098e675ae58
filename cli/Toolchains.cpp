#include "cli/Subcommands.h"
#include "harness/support/Json.h"
#include "harness/toolchain/Build.h"
#include "harness/toolchain/Probes.h"

#include "llvm/ADT/StringExtras.h"

namespace bpfhunt {

namespace {

class Toolchains : public Subcommand {
public:
  void declare(Options &O) override {
    O.text("--toolchain", "T", Name, "Show only this one");
    O.flag("--json", Json, "Print one line of JSON for each");
  }
  Expected<int> run() override;

private:
  void print(const Toolchain &T, const Capabilities &Supported) const;

  std::string Name;
  bool Json = false;
};

} // namespace

void Toolchains::print(const Toolchain &T,
                       const Capabilities &Supported) const {
  if (Json)
    llvm::outs() << llvm::json::Object{{"release", T.Release},
                                       {"clang", jsonText(T.Clang)},
                                       {"version", T.Version},
                                       {"build", T.Build},
                                       {"capabilities", namesOf(Supported)}}
                 << "\n";
  else
    llvm::outs() << formatv("{0,-3} {1}\n    {2}\n    {3}\n", T.Release,
                            T.Clang, nameOfBuild(T),
                            llvm::join(namesOf(Supported), " "));
}

Expected<int> Toolchains::run() {
  std::vector<Toolchain> All;
  if (Name.empty())
    All = installedToolchains();
  else if (Error E = findToolchain(Name).moveInto(All.emplace_back()))
    return E;

  bool Usable = false;
  for (Toolchain &T : All) {
    if (Error E = identifyBuild(T))
      return E;
    Expected<Capabilities> Supported = probeAll(T);
    if (!Supported && !Name.empty())
      return Supported.takeError();
    if (Supported)
      print(T, *Supported);
    else
      llvm::errs() << "bpfhunt: " << toString(Supported.takeError()) << "\n";
    Usable |= static_cast<bool>(Supported);
  }
  if (!Usable)
    return makeError("no clang with a BPF target is installed; "
                     "'scripts/toolchains 22' installs one");
  return Done;
}

std::unique_ptr<Subcommand> createToolchains() {
  return std::make_unique<Toolchains>();
}

} // namespace bpfhunt
