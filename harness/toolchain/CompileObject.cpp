#include "harness/toolchain/CompileObject.h"

#include "harness/toolchain/Invocation.h"

namespace bpfhunt {

Expected<std::unique_ptr<BpfObject>> compileObject(Compiler &Compile,
                                                   const Case &C) {
  if (llvm::errorToBool(checkTools(Compile.toolchain(), C)))
    return nullptr;
  Expected<Compilation> Built = Compile.compile(C);
  if (!Built)
    return Built.takeError();
  if (!Built->succeeded())
    return nullptr;
  return llvm::expectedToOptional(BpfObject::parse(std::move(Built->Product)))
      .value_or(nullptr);
}

} // namespace bpfhunt
