// llc and opt, for IR that is valid and flags that LLVM's libraries define.
// They decline the rest, so that every complaint is in the stock tool's words.

#include "harness/toolchain/builtin/Tools.h"

#include "llvm-c/Transforms/PassBuilder.h"
#include "llvm/Analysis/RuntimeLibcallInfo.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/CodeGen/CommandFlags.h"
#include "llvm/IR/DiagnosticHandler.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Verifier.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Target/TargetMachine.h"

namespace bpfhunt {

using namespace llvm;

namespace {

/// LLVM's own handler exits at the first error. llc goes on, and may crash.
struct PrintingHandler : DiagnosticHandler {
  bool handleDiagnostics(const DiagnosticInfo &Info) override {
    if (Info.getSeverity() == DS_Remark)
      return true;
    DiagnosticPrinterRawOStream Printer(errs());
    errs() << LLVMContext::getDiagnosticMessagePrefix(Info.getSeverity())
           << ": ";
    Info.print(Printer);
    errs() << "\n";
    return true;
  }
};

/// What both tools do first. The options exist only while one of them runs.
struct Job {
  /// False if the command is to be declined.
  bool load(ArrayRef<const char *> Arguments, char DefaultLevel);

  codegen::RegisterCodeGenFlags CodeGenFlags;
  cl::opt<std::string> Input{cl::Positional};
  cl::opt<std::string> Output{"o"};
  cl::opt<std::string> TripleName{"mtriple"};
  cl::opt<char> Level{"O", cl::Prefix};

  LLVMContext Context;
  std::unique_ptr<TargetMachine> Machine;
  std::unique_ptr<Module> IR;
  std::optional<raw_fd_ostream> Out;

private:
  std::optional<std::string> createMachine(StringRef ModuleTriple,
                                           CodeGenOptLevel Optimization);
};

} // namespace

/// Returns the data layout.
std::optional<std::string> Job::createMachine(StringRef ModuleTriple,
                                              CodeGenOptLevel Optimization) {
  Triple Name(TripleName.empty() ? ModuleTriple.str()
                                 : Triple::normalize(TripleName));
  std::string Why;
  const Target *Bpf =
      TargetRegistry::lookupTarget(codegen::getMArch(), Name, Why);
  if (!Bpf)
    return std::nullopt;
  TargetOptions Options = codegen::InitTargetOptionsFromCodeGenFlags(Name);
  Options.MCOptions.AsmVerbose = true;
  Options.MCOptions.PreserveAsmComments = true;
  Options.MCOptions.MCUseDwarfDirectory =
      MCTargetOptions::DefaultDwarfDirectory;
  Machine.reset(Bpf->createTargetMachine(
      Name, codegen::getCPUStr(), codegen::getFeaturesStr(), Options,
      codegen::getExplicitRelocModel(), codegen::getExplicitCodeModel(),
      Optimization));
  return Machine->createDataLayout().getStringRepresentation();
}

static void onFatalError(void *, const char *Message, bool) {
  errs() << "LLVM ERROR: " << Message << "\n";
  std::exit(1);
}

bool Job::load(ArrayRef<const char *> Arguments, char DefaultLevel) {
  install_fatal_error_handler(onFatalError);
  Level = DefaultLevel;
  if (!cl::ParseCommandLineOptions(Arguments.size(), Arguments.data(), "",
                                   &nulls()))
    return false;
  std::optional<CodeGenOptLevel> Optimization = CodeGenOpt::parseLevel(Level);
  if (!Optimization || StringRef(Input).ends_with(".mir"))
    return false;

  Context.setDiagnosticHandler(std::make_unique<PrintingHandler>());
  SMDiagnostic Complaint;
  IR = parseIRFile(Input, Complaint, Context,
                   ParserCallbacks([&](StringRef ModuleTriple, StringRef) {
                     return createMachine(ModuleTriple, *Optimization);
                   }));
  if (!IR || !Machine || IR->getCodeModel())
    return false;
  if (!TripleName.empty())
    IR->setTargetTriple(Triple(Triple::normalize(TripleName)));
  if (verifyModule(*IR))
    return false;
  codegen::setFunctionAttributes(codegen::getCPUStr(),
                                 codegen::getFeaturesStr(), *IR);
  std::error_code Code;
  Out.emplace(Output, Code);
  return !Code;
}

int runLlc(ArrayRef<const char *> Arguments) {
  Job &J = *new Job;
  if (!J.load(Arguments, '2'))
    return DeclinedExitCode;
  auto &Passes = *new legacy::PassManager;
  const TargetOptions &Options = J.Machine->Options;
  Passes.add(new TargetLibraryInfoWrapperPass(J.IR->getTargetTriple()));
  Passes.add(new RuntimeLibraryInfoWrapper(
      J.Machine->getTargetTriple(), Options.ExceptionModel,
      Options.FloatABIType, Options.EABIVersion));
  if (J.Machine->addPassesToEmitFile(Passes, *J.Out, nullptr,
                                     codegen::getFileType(),
                                     /*DisableVerify=*/false))
    return DeclinedExitCode;
  Passes.run(*J.IR);
  // The printer's stream flushes as it is destroyed.
  delete &Passes;
  J.Out.reset();
  return J.Context.getDiagHandlerPtr()->HasErrors;
}

int runOpt(ArrayRef<const char *> Arguments) {
  Job &J = *new Job;
  cl::opt<std::string> Pipeline("passes");
  cl::opt<bool> WritesText("S");
  if (!J.load(Arguments, '0'))
    return DeclinedExitCode;
  bool HasLevel = J.Level.getNumOccurrences();
  if (HasLevel == !Pipeline.empty() ||
      J.IR->getTargetTriple().getArch() !=
          J.Machine->getTargetTriple().getArch())
    return DeclinedExitCode;
  if (HasLevel)
    Pipeline = std::string("default<O") + J.Level.getValue() + ">";

  if (LLVMRunPasses(wrap(J.IR.get()), (Pipeline + ",verify").c_str(),
                    reinterpret_cast<LLVMTargetMachineRef>(J.Machine.get()),
                    LLVMCreatePassBuilderOptions()) ||
      J.Context.getDiagHandlerPtr()->HasErrors)
    return DeclinedExitCode;
  if (WritesText)
    J.IR->print(*J.Out, nullptr);
  else
    WriteBitcodeToFile(*J.IR, *J.Out, /*ShouldPreserveUseListOrder=*/true);
  J.Out.reset();
  return 0;
}

} // namespace bpfhunt
