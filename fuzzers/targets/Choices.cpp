// bpfhunt-fuzz-choices: mutates the choices of generated cases.

#include "fuzzers/guided/MutateChoices.h"
#include "fuzzers/targets/Target.h"

using namespace bpfhunt;

static ChoiceMutator mutator() {
  return {targetSettings().Families, targetSettings().Supported};
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *Data, size_t Size) {
  return testEntry(textOf(Data, Size));
}

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t *Data, size_t Size,
                                          size_t MaxSize, unsigned Seed) {
  return giveEntry(mutator().mutate(textOf(Data, Size), Seed), Data, MaxSize);
}

extern "C" size_t LLVMFuzzerCustomCrossOver(const uint8_t *Data, size_t Size,
                                            const uint8_t *Other,
                                            size_t OtherSize, uint8_t *Out,
                                            size_t MaxSize, unsigned Seed) {
  return giveEntry(
      mutator().crossOver(textOf(Data, Size), textOf(Other, OtherSize), Seed),
      Out, MaxSize);
}
