#include "harness/case/EarlyProducts.h"

namespace bpfhunt {

/// Cuts \p C to its first stage, without the flags that choose a product. Given
/// two, -cc1 fails, and so does the driver under -Werror.
static Command &keepFirstStage(Case &C) {
  C.Pipeline.resize(1);
  replaceFlags(C.Pipeline.front(), Setting::Product);
  return C.Pipeline.front();
}

Case stopAfterPreprocessing(Case C) {
  llvm::append_values(keepFirstStage(C).Flags, "-E", "-P");
  return C;
}

void emitIR(Command &Clang) {
  replaceFlags(Clang, Setting::Product, {"-emit-llvm"});
  if (!isCc1(Clang))
    Clang.Flags.push_back("-S");
}

Case stopBeforePasses(Case C) {
  Command &Clang = keepFirstStage(C);
  emitIR(Clang);
  addCc1Option(Clang, "-disable-llvm-passes");
  return C;
}

Case stopAtSyntaxTree(Case C, StringRef Name) {
  Command &Clang = keepFirstStage(C);
  Clang.Flags.push_back("-fsyntax-only");
  addCc1Option(Clang, "-ast-dump");
  addCc1Option(Clang, "-ast-dump-filter");
  addCc1Option(Clang, Name);
  return C;
}

Case stopAtAssembly(Case C) {
  Command &Last = C.Pipeline.back();
  replaceFlags(Last, Setting::Product);
  if (Last.Program == Tool::Clang)
    Last.Flags.push_back("-S");
  return C;
}

} // namespace bpfhunt
