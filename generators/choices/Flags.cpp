#include "generators/choices/Flags.h"

#include "llvm/ADT/STLExtras.h"

namespace bpfhunt {
namespace {

/// One value of a flag. The first of a table is the plainest.
struct Option {
  StringRef Flag;
  StringRef Feature;
  unsigned Weight;
};

constexpr Option Cpus[] = {{"-mcpu=v3", "cpu-v3", 30},
                           {"-mcpu=v4", "cpu-v4", 40},
                           {"-mcpu=v2", "cpu-v2", 18},
                           {"-mcpu=v1", "cpu-v1", 12}};
constexpr Option Optimizations[] = {{"-O2", "O2", 40}, {"-O1", "O1", 18},
                                    {"-O0", "O0", 18}, {"-O3", "O3", 8},
                                    {"-Os", "Os", 8},  {"-Oz", "Oz", 8}};
constexpr Option DebugLevels[] = {{"", "", 120},
                                  {"-g", "debug-info", 60},
                                  {"-gline-tables-only", "line-tables", 8},
                                  {"-gdwarf-4", "dwarf-4", 4},
                                  {"-g3", "debug-g3", 2}};
constexpr unsigned BigEndianPercent = 25;
constexpr unsigned Alu32Percent = 35;
constexpr unsigned VerifierPercent = 22;
constexpr unsigned SectionsPercent = 5;
constexpr unsigned QuietPercent = 95;

unsigned cpuNumber(StringRef Flag) { return Flag.back() - '0'; }

/// The weight of an option of any table; 0 if it cannot be used.
unsigned weightOf(const Option &O, const FlagPolicy &Policy,
                  const Capabilities &Supported) {
  bool Allowed = true;
  if (O.Flag.starts_with("-mcpu")) {
    unsigned Newest = Supported.has(Capability::CpuV4)   ? 4
                      : Supported.has(Capability::CpuV3) ? 3
                                                         : 2;
    unsigned Cpu = cpuNumber(O.Flag);
    Allowed = Cpu <= Newest && Cpu >= std::min(Policy.LeastCpu, Newest);
  } else if (O.Flag.starts_with("-O")) {
    Allowed = Policy.ForKernel ? O.Flag == "-O2" || O.Flag == "-O3"
                               : Policy.ForClang || isdigit(O.Flag.back());
  } else if (O.Flag.empty()) {
    Allowed = !Policy.NeedsDebugInfo;
  } else if (O.Flag != "-g") {
    Allowed = Policy.ForClang &&
              !(Policy.NeedsDebugInfo && O.Flag.starts_with("-gline"));
  }
  return Allowed ? O.Weight : 0;
}

} // namespace

Flags chooseFlags(Choices &Source, const FlagPolicy &Policy,
                  const Capabilities &Supported) {
  Choices::Scope All(Source, "flags");
  auto Choose = [&](ArrayRef<Option> Table) {
    SmallVector<unsigned> Weights;
    for (const Option &O : Table)
      Weights.push_back(weightOf(O, Policy, Supported));
    return Table[Source.weighted(Weights)].Flag;
  };
  Flags F;
  F.BigEndian = Source.chance(Policy.ForKernel ? 0 : BigEndianPercent);
  F.Cpu = cpuNumber(Choose(Cpus));
  F.ForcesAlu32 = Source.chance(F.Cpu < 3 ? Alu32Percent : 0);
  F.Optimization = Choose(Optimizations);
  F.Debug = Choose(DebugLevels);
  F.MachineVerifier = Source.chance(VerifierPercent);
  F.Sections = Source.chance(Policy.ForKernel ? 0 : SectionsPercent);
  F.Quiet = Source.chance(Policy.ForClang ? QuietPercent : 0);
  return F;
}

std::vector<StringRef> flagFeatures(const FlagPolicy &Policy,
                                    const Capabilities &Supported) {
  std::vector<StringRef> Names = {"machine-verifier"};
  if (!Policy.ForKernel)
    llvm::append_values(Names, "function-sections", "big-endian");
  if (Policy.LeastCpu < 3)
    Names.push_back("alu32");
  for (const Option &O :
       llvm::concat<const Option>(Cpus, Optimizations, DebugLevels))
    if (!O.Feature.empty() && weightOf(O, Policy, Supported))
      Names.push_back(O.Feature);
  return Names;
}

std::vector<StringRef> Flags::features() const {
  std::vector<StringRef> Names;
  if (MachineVerifier)
    Names.push_back("machine-verifier");
  if (Sections)
    Names.push_back("function-sections");
  if (BigEndian)
    Names.push_back("big-endian");
  if (ForcesAlu32)
    Names.push_back("alu32");
  for (const Option &O : Cpus)
    if (cpuNumber(O.Flag) == Cpu)
      Names.push_back(O.Feature);
  for (const Option &O : llvm::concat<const Option>(Optimizations, DebugLevels))
    if (!O.Flag.empty() && (O.Flag == Optimization || O.Flag == Debug))
      Names.push_back(O.Feature);
  return Names;
}

Command Flags::clang(ArrayRef<std::string> Extra) const {
  std::vector<std::string> Words = {
      BigEndian ? "--target=bpfeb" : "--target=bpfel",
      "-mcpu=v" + std::to_string(Cpu), Optimization.str()};
  if (!Debug.empty())
    Words.push_back(Debug.str());
  if (Quiet)
    Words.push_back("-w");
  if (ForcesAlu32)
    llvm::append_values(Words, "-Xclang", "-target-feature", "-Xclang",
                        "+alu32");
  if (Sections)
    llvm::append_values(Words, "-ffunction-sections", "-fdata-sections");
  if (MachineVerifier)
    llvm::append_values(Words, "-mllvm", "-verify-machineinstrs");
  llvm::append_range(Words, Extra);
  Words.push_back("-c");
  return {Tool::Clang, std::move(Words)};
}

Command Flags::llc(ArrayRef<std::string> Extra) const {
  std::vector<std::string> Words = {BigEndian ? "-mtriple=bpfeb"
                                              : "-mtriple=bpfel",
                                    "-mcpu=v" + std::to_string(Cpu)};
  if (isdigit(Optimization.back()) && Optimization != "-O2")
    Words.push_back(Optimization.str());
  if (ForcesAlu32)
    Words.push_back("-mattr=+alu32");
  if (Sections)
    llvm::append_values(Words, "-function-sections", "-data-sections");
  if (MachineVerifier)
    Words.push_back("-verify-machineinstrs");
  llvm::append_range(Words, Extra);
  Words.push_back("-filetype=obj");
  return {Tool::Llc, std::move(Words)};
}

} // namespace bpfhunt
