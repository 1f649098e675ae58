#include "harness/case/FrontEndOnly.h"
#include "harness/case/FlagGroups.h"

namespace bpfhunt {

/// Cuts \p C to its first stage, without the flags that choose a product. Given
/// two, -cc1 fails, and so does the driver under -Werror.
static Command &keepFirstStage(Case &C) {
  static constexpr StringRef Actions[] = {"-c", "-S", "-emit-obj", "-emit-llvm",
                                          "-emit-llvm-bc"};
  C.Pipeline.resize(1);
  eraseFlags(C.Pipeline.front(), [](FlagGroup Group) {
    return llvm::is_contained(Actions, Group.front());
  });
  return C.Pipeline.front();
}

Case stopAfterPreprocessing(Case C) {
  llvm::append_values(keepFirstStage(C).Flags, "-E", "-P");
  return C;
}

Case stopBeforePasses(Case C) {
  Command &Clang = keepFirstStage(C);
  if (isCc1(Clang))
    llvm::append_values(Clang.Flags, "-emit-llvm", "-disable-llvm-passes");
  else
    llvm::append_values(Clang.Flags, "-S", "-emit-llvm", "-Xclang",
                        "-disable-llvm-passes");
  return C;
}

} // namespace bpfhunt
