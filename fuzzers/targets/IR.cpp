// bpfhunt-fuzz-ir: mutates cases in LLVM IR.

#include "fuzzers/guided/MutateIR.h"
#include "fuzzers/targets/Target.h"

using namespace bpfhunt;

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *Data, size_t Size) {
  return testEntry(textOf(Data, Size));
}

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t *Data, size_t Size,
                                          size_t MaxSize, unsigned Seed) {
  return giveEntry(
      mutateIR(textOf(Data, Size), targetSettings().Supported, Seed), Data,
      MaxSize);
}
