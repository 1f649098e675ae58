// Gives any bytes, as an object, to the readers, the oracles and the
// interpreter.

#include "harness/judge/Judge.h"
#include "harness/machines/interpreter/Interpreter.h"
#include "harness/readers/listing/Listing.h"
#include "harness/toolchain/Compiler.h"

using namespace bpfhunt;

namespace {
/// Stands where an oracle asks for the case's IR, which a mutant does not have.
class FailingCompiler : public Compiler {
public:
  Expected<Compilation> compile(const Case &, const Limits &) override {
    Compilation Failed;
    Failed.Process.Code = 1;
    return Failed;
  }
  const Toolchain &toolchain() const override { return T; }

private:
  Toolchain T{.Release = 22};
};
} // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *Data, size_t Size) {
  auto Object = llvm::expectedToOptional(BpfObject::parse({Data, Data + Size}));
  if (!Object)
    return -1;
  FailingCompiler None;
  Case Input{Language::C, "", {{Tool::Clang, {}}}};
  Input.Object = std::make_shared<const std::string>((*Object)->bytes());
  Artifacts Made(Input, None);
  llvm::cantFail(runOracles(Made));
  listBtf(**Object);
  listCode(**Object);

  Interpreter Program(**Object);
  InterpreterOptions Options;
  Options.MaxSteps = 1000;
  if (Program.defines("f0"))
    Program.run({"f0"}, Options);
  return 0;
}
