// The kernel's verifier checks the encoding of every instruction, even on a
// path that is never taken.

#include "harness/machines/assembler/Forms.h"
#include "harness/machines/interpreter/Encoding.h"
#include "harness/oracles/object/ObjectRules.h"

#include "llvm/ADT/StringExtras.h"

namespace bpfhunt {

/// What is wrong with \p I on every CPU; empty if nothing.
static StringRef faultOf(const Instruction &I, Artifacts &Made) {
  if (I.Dst > bpf::FramePointer || (I.Src > bpf::FramePointer && !I.isWide()))
    return movesStackArgument(I) && Made.supports(Capability::StackArguments)
               ? ""
               : "an instruction names a register that BPF does not have";
  if (!isValidEncoding(I) && !needsLoader(I))
    return "an instruction has no meaning";
  // isValidEncoding() knows the old form of callx.
  return assembly::formOf(I) || I.isCall()
             ? ""
             : "an instruction sets a reserved field";
}

/// Whether \p Slot is repeated up to a place that the section is aligned for,
/// as it is before an aligned block.
static bool isPadding(const Section &Text, size_t Slot) {
  size_t Begin = Slot * SlotBytes, End = Begin;
  while (End < Text.Data.size() &&
         Text.Data.substr(End, SlotBytes) == Text.Data.substr(Begin, SlotBytes))
    End += SlotBytes;
  uint64_t Boundary = llvm::NextPowerOf2(End - Begin);
  return Boundary <= Text.Alignment && End % Boundary == 0;
}

void checkInstructions(Artifacts &Made, FlowReporter Report) {
  unsigned Cpu = Made.Options.Cpu;
  for (const CodeFunction &F : Made.code().Functions)
    Made.code().forEachInstruction(F, [&](const Instruction &I, size_t Slot) {
      std::string Fault = faultOf(I, Made).str();
      if (Fault.empty() && (!Cpu || I.leastCpu() <= Cpu))
        return;
      // A function may name a CPU of its own, and assembly takes any
      // instruction.
      ir::Constructs Uses =
          Made.ir() ? Made.ir()->constructsIn(F.Name) : ir::Constructs();
      if (Uses.hasAny(ir::AsmCode) ||
          (Fault.empty() && I.leastCpu() <= Uses.Cpu))
        return;
      const Section &Text = Made.object()->sections()[F.SectionIndex];
      std::string Cause;
      if (Fault.empty())
        Fault = (assembly::formOf(I)->Group + " is used on a CPU that lacks it")
                    .str();
      else if (isPadding(Text, Slot))
        Fault = Cause = FaultyPadding;
      StringRef Bytes = Text.Data.substr(Slot * SlotBytes, SlotBytes);
      Report(F, showingAt(F, Slot, Demand::NoSuchInstruction,
                          {FindingKind::Object, Fault,
                           formatv("`{0}` at {1}, encoded as {2}", I.print(),
                                   F.place(Slot),
                                   llvm::toHex(Bytes, /*LowerCase=*/true)),
                           Cause}));
    });
}

bool isNoOp(const Instruction &I) {
  return isValidEncoding(I) && assembly::formOf(I) &&
         (I.branchDistance() == 0 ||
          (I.Opcode == (bpf::Alu64 | bpf::Mov | bpf::FromReg) &&
           I.Dst == I.Src && !I.Offset));
}

/// The slots between \p F and the function before it, if they can be there to
/// align it. A private function has no symbol, and is not one slot repeated.
static StringRef paddingBefore(const CodeFunction &F, Artifacts &Made) {
  size_t Begin = 0;
  for (const CodeFunction &Other : Made.code().Functions)
    if (Other.SectionIndex == F.SectionIndex && Other.Begin < F.Begin)
      Begin = std::max(Begin, Other.End);
  if (!Begin || Begin >= F.Begin ||
      F.Begin % llvm::NextPowerOf2(F.Begin - Begin) ||
      !Made.code().sectionOf(F).Slots[Begin].fallsThrough())
    return "";
  StringRef Gap = Made.object()->sections()[F.SectionIndex].Data.slice(
      Begin * SlotBytes, F.Begin * SlotBytes);
  return Gap.drop_front(SlotBytes) == Gap.drop_back(SlotBytes) ? Gap : "";
}

void checkPadding(Artifacts &Made, OracleResult &Result) {
  for (const CodeFunction &F : Made.code().Functions) {
    StringRef Gap = paddingBefore(F, Made);
    if (Gap.empty() ||
        isNoOp(decodeInstruction(Gap.data(), Made.object()->isLittleEndian())))
      continue;
    std::string Detail =
        formatv("each slot before the function {0} holds {1}", F.Name,
                llvm::toHex(Gap.take_front(SlotBytes), /*LowerCase=*/true));
    // From within another function, only a directive can reach the gap.
    if (Made.ir() &&
        (Made.ir()->constructsIn(F.Name).hasAny(ir::AsmPlacesCode) ||
         llvm::any_of(Made.ir()->Uses.AsmWords,
                      [](StringRef Word) { return Word.starts_with("."); })))
      return Result.skip({"inline assembly places code by hand", Detail});
    return Result.add(showingAt(F, F.Begin, Demand::NoOpsBefore,
                                {FindingKind::Object, FaultyPadding.str(),
                                 Detail, FaultyPadding.str()}));
  }
}

} // namespace bpfhunt
