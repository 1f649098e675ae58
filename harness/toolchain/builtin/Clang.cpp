// All of bpfhunt that touches clang's API.

#include "harness/toolchain/builtin/Tools.h"

#include "clang/Basic/DiagnosticFrontend.h"
#include "clang/Basic/Stack.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/TextDiagnosticBuffer.h"
#include "clang/FrontendTool/Utils.h"
#include "llvm/Support/VirtualFileSystem.h"

namespace bpfhunt {

static void onFatalError(void *Diagnostics, const char *Message, bool) {
  static_cast<clang::DiagnosticsEngine *>(Diagnostics)
          ->Report(clang::diag::err_fe_error_backend)
      << Message;
  std::exit(1);
}

int runClang(ArrayRef<const char *> Arguments) {
  if (Arguments.size() < 2 || StringRef(Arguments[1]) != "-cc1")
    return DeclinedExitCode;
  clang::noteBottomOfStack();

  clang::DiagnosticOptions Options;
  clang::TextDiagnosticBuffer Complaints;
  clang::DiagnosticsEngine Parsing(clang::DiagnosticIDs::create(), Options,
                                   &Complaints, /*ShouldOwnClient=*/false);
  // Never destroyed, as in clang itself.
  clang::CompilerInstance &Clang = *new clang::CompilerInstance;
  if (!clang::CompilerInvocation::CreateFromArgs(
          Clang.getInvocation(), Arguments.drop_front(), Parsing) ||
      !llvm::Triple(Clang.getTargetOpts().Triple).isBPF() ||
      Clang.getHeaderSearchOpts().ResourceDir.empty())
    return DeclinedExitCode;
  Clang.getFrontendOpts().UseTemporary = false;

  Clang.createVirtualFileSystem();
  Clang.createDiagnostics();
  Complaints.FlushDiagnostics(Clang.getDiagnostics());
  llvm::install_fatal_error_handler(onFatalError, &Clang.getDiagnostics());
  return !clang::ExecuteCompilerInvocation(&Clang);
}

} // namespace bpfhunt
