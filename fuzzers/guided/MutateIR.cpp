#include "fuzzers/guided/MutateIR.h"
#include "fuzzers/guided/Mutators.h"
#include "harness/case/Case.h"
#include "llvm/AsmParser/Parser.h"
#include "llvm/FuzzMutate/IRMutator.h"
#include "llvm/FuzzMutate/Operations.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Support/SourceMgr.h"

namespace bpfhunt {

/// Each mutant has up to this many edits.
static constexpr unsigned MaxEdits = 4;
static constexpr unsigned Attempts = 4;
/// FuzzMutate deletes more as a module nears this many instructions.
static constexpr size_t MaxInstructions = 2000;

/// BPF has no floating point and no vectors.
static llvm::IRMutator makeFuzzMutator() {
  std::vector<llvm::TypeGetter> Types{
      llvm::Type::getInt1Ty, llvm::Type::getInt8Ty, llvm::Type::getInt16Ty,
      llvm::Type::getInt32Ty, llvm::Type::getInt64Ty};
  std::vector<llvm::fuzzerop::OpDescriptor> Operations;
  llvm::describeFuzzerIntOps(Operations);
  Operations.push_back(llvm::fuzzerop::selectDescriptor(1));
  std::vector<std::unique_ptr<llvm::IRMutationStrategy>> Strategies;
  Strategies.push_back(
      std::make_unique<llvm::InjectorIRStrategy>(std::move(Operations)));
  Strategies.push_back(std::make_unique<llvm::InstModificationIRStrategy>());
  Strategies.push_back(std::make_unique<llvm::InsertCFGStrategy>());
  Strategies.push_back(std::make_unique<llvm::InsertPHIStrategy>());
  Strategies.push_back(std::make_unique<llvm::SinkInstructionStrategy>());
  Strategies.push_back(std::make_unique<llvm::ShuffleBlockStrategy>());
  return {std::move(Types), std::move(Strategies)};
}

static bool mutateByFuzzMutate(llvm::Module &M, Choices &Dice) {
  // FuzzMutate would invent a function, of any number of parameters.
  if (llvm::all_of(M, [](const llvm::Function &F) { return F.empty(); }))
    return false;
  static llvm::IRMutator Mutator = makeFuzzMutator();
  Mutator.mutateModule(M, static_cast<int>(Dice.bits()), MaxInstructions);
  return true;
}

static bool mutateModule(llvm::Module &M, const Case &C, bool HasGotox,
                         Choices &Dice) {
  // FuzzMutate would pass the results of CO-RE's intrinsics anywhere.
  bool HasCore = hasCoreIntrinsics(M);
  std::pair<bool (*)(llvm::Module &, Choices &), unsigned> Edits[] = {
      {mutateCoreIntrinsic, HasCore ? 40 : 0},
      {mutateDebugInfo, HasCore ? 30 : 15},
      {mutateOperand, 30},
      {passThroughCall, 8},
      {mutateAddress, 10},
      {mutateAccess, 10},
      {mutateProfile, 10},
      {duplicateTail, 10},
      {addDeadEnd, 5},
      {makeBranchIndirect, HasGotox && C.options().Cpu == 4 ? 6 : 0},
      {mutateByFuzzMutate, HasCore ? 0 : 15}};
  auto Weights = llvm::to_vector(llvm::make_second_range(Edits));
  while (llvm::any_of(Weights, std::identity())) {
    size_t Drawn = Dice.weighted(Weights);
    if (Edits[Drawn].first(M, Dice))
      return true;
    Weights[Drawn] = 0;
  }
  return false;
}

static std::optional<std::string> mutant(Case C, bool HasGotox, Choices &Dice) {
  llvm::LLVMContext Context;
  Context.setDiagnosticHandlerCallBack(
      [](const llvm::DiagnosticInfo *, void *) {});
  llvm::SMDiagnostic Ignored;
  std::unique_ptr<llvm::Module> M =
      llvm::parseAssemblyString(C.Source, Ignored, Context);
  if (!M || llvm::verifyModule(*M))
    return std::nullopt;
  for (uint64_t Edits = Dice.magnitude(1, MaxEdits); Edits--;)
    if (!mutateModule(*M, C, HasGotox, Dice) || llvm::verifyModule(*M))
      return std::nullopt;
  C.Calls.clear();
  C.Source.clear();
  llvm::raw_string_ostream(C.Source) << *M;
  return C.text();
}

std::optional<std::string> mutateIR(StringRef Entry, bool HasGotox,
                                    Choices &Dice) {
  std::optional<Case> Parent =
      llvm::expectedToOptional(parseCase(Entry, Language::IR));
  for (unsigned I = 0; Parent && I < Attempts; ++I)
    if (std::optional<std::string> Text = mutant(*Parent, HasGotox, Dice))
      return Text;
  return std::nullopt;
}

} // namespace bpfhunt
