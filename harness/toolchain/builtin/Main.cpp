// worker clang|llc|opt|llvm-objdump ARGUMENTS...

#include "harness/toolchain/builtin/Tools.h"

#include "llvm-c/Target.h"
#include "llvm/InitializePasses.h"
#include "llvm/PassRegistry.h"
#include "llvm/Support/PrettyStackTrace.h"

using namespace bpfhunt;

/// What is done before main is done once for all the cases.
[[maybe_unused]] static const bool Prepared = [] {
  LLVMInitializeBPFTargetInfo();
  LLVMInitializeBPFTarget();
  LLVMInitializeBPFTargetMC();
  LLVMInitializeBPFAsmPrinter();
  LLVMInitializeBPFAsmParser();
  LLVMInitializeBPFDisassembler();
  llvm::PassRegistry &Registry = *llvm::PassRegistry::getPassRegistry();
  llvm::initializeCore(Registry);
  llvm::initializeCodeGen(Registry);
  llvm::initializeScalarOpts(Registry);
  llvm::initializeTransformUtils(Registry);
  llvm::initializeAnalysis(Registry);
  llvm::initializeTarget(Registry);
  llvm::initializeGlobalISel(Registry);
  return true;
}();

int main(int Count, const char **Words) {
  if (Count < 2)
    return DeclinedExitCode;
  // It names the running pass at a crash.
  llvm::EnablePrettyStackTrace();
  ArrayRef<const char *> Arguments(Words + 1, Count - 1);
  StringRef Name = Arguments.front();
  if (Name == "clang")
    return Count > 2 && StringRef(Arguments[1]) == "-cc1as"
               ? runAssembler(Arguments)
               : runClang(Arguments);
  if (Name == "llvm-objdump")
    return runObjdump(Arguments);
  if (Name == "llc")
    return runLlc(Arguments);
  return Name == "opt" ? runOpt(Arguments) : DeclinedExitCode;
}
