// mutate-ir FILE SEED COUNT [gotox]
//
// Prints up to COUNT mutants of a case in IR, each followed by a NUL.

#include "fuzzers/guided/MutateIR.h"
#include "harness/support/Files.h"

using namespace bpfhunt;

int main(int Count, const char **Words) {
  uint64_t Seed = 0, Mutants = 0;
  if (Count < 4 || !llvm::to_integer(Words[2], Seed) ||
      !llvm::to_integer(Words[3], Mutants))
    return 2;
  std::string Parent = llvm::ExitOnError("mutate-ir: ")(readFile(Words[1]));
  Choices Dice = Choices::fromSeed(Seed);
  while (Mutants--)
    if (std::optional<std::string> Mutant = mutateIR(Parent, Count > 4, Dice))
      (llvm::outs() << *Mutant << '\0').flush();
  return 0;
}
