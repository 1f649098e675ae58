// BPF has no runtime library. A call that the optimizer or the backend makes up
// leaves a program that cannot be loaded, or that never ends.

#include "harness/oracles/object/ObjectRules.h"

namespace bpfhunt {

/// The kernel defines what the backend calls for a trap.
static constexpr StringRef TrapRoutine = "__bpf_trap";

/// The symbol that the call at \p Slot of \p F names, if it is undefined or is
/// \p F itself.
static StringRef suspectCalleeOf(const BpfObject &Object, const CodeFunction &F,
                                 const Instruction &I, size_t Slot) {
  const Relocation *R = relocationAt(Object, F, Slot);
  if (!R)
    return int64_t(Slot) + 1 + I.Imm == int64_t(F.Begin) ? F.Name : "";
  const Symbol &Callee = Object.symbols()[R->Symbol];
  return Callee.Undefined || Callee.Name == F.Name ? Callee.Name : "";
}

static bool sourceExplains(const ir::Program &Source, StringRef Caller,
                           StringRef Callee) {
  ir::Constructs Uses = Source.constructsIn(Caller);
  if (Source.Uses.AsmWords.count(Callee) ||
      Source.asksForLibraryCall(Callee, Uses))
    return true;
  if (Callee != Caller)
    return Source.Externs.contains(Callee);
  // An alias or a pointer may lead back to it, and a clone has another name.
  const ir::Function *Written = Source.find(Caller);
  return !Written || Written->AddressTaken || Uses.hasAny(ir::AsmCode) ||
         llvm::any_of(Source.inlinedInto(Caller), [&](const ir::Function *F) {
           return llvm::is_contained(F->Callees,
                                     Written - Source.Functions.data());
         });
}

/// A flag such as -pg asks for a call in every function, however plain.
static bool flagsExplain(Artifacts &Made, StringRef Callee) {
  if (Made.Input.Lang != Language::C)
    return false;
  Artifacts &Plain = Made.variant(Made.Input.withSource("void f(void) {}"));
  const Symbol *Called =
      Plain.object() ? Plain.object()->findSymbol(Callee) : nullptr;
  return Called && Called->Undefined;
}

void checkIntroducedCalls(Artifacts &Made, OracleResult &Result) {
  for (const CodeFunction &F : Made.code().Functions)
    Made.code().forEachInstruction(F, [&](const Instruction &I, size_t Slot) {
      if (!I.isCall() || I.usesSrc() || I.Src != bpf::LocalCall)
        return;
      StringRef Callee = suspectCalleeOf(*Made.object(), F, I, Slot);
      if (Callee.empty() || Callee == TrapRoutine ||
          !madeUpSortOf(Callee).empty())
        return;
      if (!Made.ir())
        return Result.skip({.Reason = Made.ir().reason(),
                            .IsAccountedFor = Made.Input.lacksIr()});
      // A linker's object has the functions of other sources too.
      if ((Made.Input.Object && !Made.ir()->find(F.Name)) ||
          sourceExplains(*Made.ir(), F.Name, Callee) ||
          flagsExplain(Made, Callee))
        return;
      std::string Rule =
          Callee == F.Name
              ? "the compiler makes a library routine call itself"
              : ("the compiler makes up a call of " + Callee).str();
      Result.add(showingAt(
          F, Slot, Demand::NoSuchInstruction,
          {.Kind = FindingKind::Object,
           .Rule = Rule,
           .Detail = formatv(
               "{0} is called at {1}, and the source has nothing that needs it",
               Callee, F.place(Slot)),
           .Cause = Rule,
           .Symbols = {F.Name.str(), Callee.str()},
           .Places = {F.Name.str()}}));
    });
}

} // namespace bpfhunt
