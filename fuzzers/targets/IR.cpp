// bpfhunt-fuzz-ir: mutates cases in LLVM IR.

#include "fuzzers/guided/MutateIR.h"
#include "fuzzers/targets/Target.h"

using namespace bpfhunt;

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *Data, size_t Size) {
  return testEntry(textOf(Data, Size));
}

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t *Data, size_t Size,
                                          size_t MaxSize, unsigned Seed) {
  constexpr unsigned FreshPercent = 15;
  const Capabilities &Supported = targetSettings().Supported;
  Choices Dice = Choices::fromSeed(Seed);
  std::optional<std::string> Entry;
  if (!Dice.chance(FreshPercent))
    Entry =
        mutateIR(textOf(Data, Size), Supported.has(Capability::Gotox), Dice);
  if (!Entry) {
    const Family &IR = *llvm::cantFail(selectFamilies({"ir"}, Supported))[0];
    Entry = llvm::cantFail(IR.Generate(Dice, Supported)).Input.text();
  }
  return giveEntry(*Entry, Data, MaxSize);
}
