// The kernel's check_subprogs() refuses a program that breaks these rules, even
// on a path that is never taken.

#include "harness/oracles/object/ObjectRules.h"

namespace bpfhunt {

StringRef missOf(const Code &Text, const CodeFunction &F, int64_t Target) {
  if (Target == int64_t(F.End))
    return "to the end of its function";
  if (!F.contains(Target))
    return "out of its function";
  if (!Text.sectionOf(F).StartsInstruction[Target])
    return "into the middle of an instruction";
  return "";
}

const Relocation *relocationAt(const BpfObject &Object, const CodeFunction &F,
                               size_t Slot) {
  for (const Relocation &R : Object.sections()[F.SectionIndex].Relocations)
    if (R.Offset == Slot * SlotBytes)
      return &R;
  return nullptr;
}

bool hasTruncatedBranch(const Code &Text, const CodeFunction &F) {
  constexpr int64_t Wrap = 1 << 16;
  bool Found = false;
  Text.forEachInstruction(F, [&](const Instruction &I, size_t Slot) {
    if (std::optional<int64_t> Distance = I.branchDistance()) {
      int64_t Target = Slot + 1 + *Distance;
      Found |= !F.contains(Target) &&
               (F.contains(Target + Wrap) || F.contains(Target - Wrap));
    }
  });
  return Found;
}

void checkBranches(const BpfObject &Object, const Code &Text,
                   FlowReporter Report) {
  for (const CodeFunction &F : Text.Functions)
    Text.forEachInstruction(F, [&](const Instruction &I, size_t Slot) {
      std::optional<int64_t> Distance = I.branchDistance();
      if (!Distance)
        return;
      int64_t Target = Slot + 1 + *Distance;
      StringRef Miss = missOf(Text, F, Target);
      if (!Miss.empty())
        Report(F,
               showingAt(
                   F, Slot,
                   Target == int64_t(F.End) ? Demand::EndsInExit
                                            : Demand::NoSuchInstruction,
                   {FindingKind::Object, ("branch " + Miss).str(),
                    formatv("`{0}` at {1} goes to {2}, but {3} has {4} slots",
                            I.print(), F.place(Slot), F.place(Target), F.Name,
                            F.End - F.Begin)}));
    });
}

static StringRef faultyEndOf(const BpfObject &Object, const Code &Text,
                             const CodeFunction &F) {
  if (F.Begin == F.End)
    return "function has no instructions";
  const CodeSection &Section = Text.sectionOf(F);
  size_t Last = F.End - 1;
  if (Section.StartsInstruction[Last] && !Section.Slots[Last].fallsThrough())
    return "";
  // Registers that were saved around a call are reloaded after it.
  while (Last > F.Begin && Section.Slots[Last].kind() == bpf::Ldx &&
         Section.Slots[Last].Src == bpf::FramePointer)
    --Last;
  if (!Section.Slots[Last].isCall())
    return "function runs off its end";
  // The backend adds the exit after a trap itself, but none after other calls.
  const Relocation *Callee = relocationAt(Object, F, Last);
  return Callee && Object.symbols()[Callee->Symbol].Name == "__bpf_trap"
             ? "function ends in a trap, with no exit"
             : "function ends in a noreturn call, with no exit";
}

void checkFunctionEnds(const BpfObject &Object, const Code &Text,
                       FlowReporter Report) {
  for (const CodeFunction &F : Text.Functions) {
    StringRef Fault = faultyEndOf(Object, Text, F);
    if (Fault.empty())
      continue;
    std::string Detail = (F.Name + " is empty").str();
    size_t Last = F.Begin;
    Text.forEachInstruction(F, [&](const Instruction &I, size_t Slot) {
      Last = Slot;
      if (Slot + (I.isWide() ? 2 : 1) >= F.End)
        Detail = formatv("the last instruction of {0} is `{1}`, at {2}", F.Name,
                         I.print(), F.place(Slot));
    });
    // What came before the end does not matter, so there is nothing to blame.
    bool IsExplained = Fault != "function runs off its end";
    Report(F, showingAt(F, Last, Demand::EndsInExit,
                        {FindingKind::Object, Fault.str(), Detail,
                         IsExplained ? Fault.str() : ""}));
  }
}

} // namespace bpfhunt
