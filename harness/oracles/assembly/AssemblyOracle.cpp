#include "harness/oracles/Oracle.h"
#include "harness/oracles/assembly/AssemblyRules.h"

namespace bpfhunt {

Artifacts &assemble(Artifacts &Like, std::string Text,
                    ArrayRef<std::string> Flags) {
  bool IsBigEndian = Like.object() ? !Like.object()->isLittleEndian()
                                   : Like.Options.IsBigEndian;
  Command Clang{Tool::Clang,
                {IsBigEndian ? "--target=bpfeb" : "--target=bpfel", "-c"}};
  // llc only warns of a CPU that it does not know.
  if (unsigned Cpu = Like.Options.Cpu;
      Cpu && (Cpu < 4 || Like.supports(Capability::CpuV4)))
    Clang.Flags.push_back("-mcpu=v" + std::to_string(Cpu));
  llvm::append_range(Clang.Flags, Flags);
  return Like.variant({Language::Assembly, std::move(Text), {Clang}});
}

OracleResult judgeAssembly(Subject &S) {
  OracleResult Result;
  Artifacts &Made = S.Made;
  if (S.SoFar.compileFailure())
    return OracleResult::notApplicable("the compile fails");
  if (Made.Input.Lang == Language::Assembly)
    checkAssembler(Made, Result);
  else if (!Made.Input.lacksIr())
    checkPrinter(Made, Result);
  if (Made.object())
    checkDisassembler(Made, Result);
  return Result;
}

} // namespace bpfhunt
