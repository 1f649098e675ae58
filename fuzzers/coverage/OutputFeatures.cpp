#include "fuzzers/coverage/OutputFeatures.h"

#include "harness/readers/btf/Btf.h"
#include "harness/readers/object/Code.h"

#include "llvm/ADT/StableHashing.h"

#include <bit>

namespace bpfhunt {

namespace {
enum Topic { OpcodePair, Operand, TypeChain, TypeForm, Member, CoreForm };
} // namespace

using Noter = function_ref<void(uint64_t)>;

template <typename... Parts> static uint64_t feature(Parts... Values) {
  return llvm::stable_hash_combine({static_cast<uint64_t>(Values)...});
}

/// Zero, or the sign and the bytes that it takes.
static unsigned sizeClass(int64_t Value) {
  uint64_t Bits = Value < 0 ? ~Value : Value;
  return (std::bit_width(Bits) + 7) / 8 * 2 + (Value < 0);
}

/// The opcode, with the fields that choose among its variants.
static uint64_t operationOf(const Instruction &I) {
  if (I.isAlu())
    return feature(I.Opcode, I.Offset, I.operation() == bpf::End ? I.Imm : 0);
  bool Atomic = I.kind() == bpf::Stx && I.mode() == bpf::Atomic;
  return feature(I.Opcode, Atomic ? I.Imm : 0);
}

static void noteCode(const Code &Program, Noter Note) {
  for (const CodeFunction &F : Program.Functions) {
    uint64_t Previous = 0;
    uint8_t Written = bpf::FramePointer;
    Program.forEachInstruction(F, [&](const Instruction &I, size_t) {
      uint64_t Operation = operationOf(I);
      // Neighbours that share no register, or no edge, are so by chance.
      if (I.Dst == Written || I.Src == Written || I.isControl())
        Note(feature(OpcodePair, Previous, Operation));
      Note(feature(Operand, Operation, sizeClass(I.Imm), I.Offset < 0));
      Previous = Operation;
      Written = I.Dst;
    });
  }
}

static void noteTypes(const btf::Btf &Types, Noter Note) {
  for (const btf::Type &T : Types.Types) {
    const btf::Type &Next = Types[T.Target];
    Note(feature(TypeChain, T.Kind, Next.Kind, Types[Next.Target].Kind));
    Note(feature(TypeForm, T.Kind, T.KindFlag, T.Name.empty(),
                 std::bit_width(T.Vlen), sizeClass(T.Size)));
    for (const btf::Entry &E : T.Entries)
      Note(
          feature(Member, T.Kind, Types[E.Type].Kind, E.Name.empty(), !E.Size));
  }
}

static void noteRelocations(const btf::Btf &Types, const Code &Program,
                            Noter Note) {
  for (const btf::CoreRecord &R : Types.Relocations) {
    Note(feature(CoreForm, R.Kind, Types[R.Root].Kind,
                 std::bit_width(R.Access.count(':'))));
    const std::vector<Instruction> &Slots =
        Program.Sections[R.At.Section].Slots;
    if (size_t Slot = R.At.Offset / SlotBytes; Slot < Slots.size())
      Note(feature(CoreForm, R.Kind, Slots[Slot].Opcode));
  }
}

void forEachOutputFeature(StringRef Product, Noter Note) {
  if (!BpfObject::identify(Product))
    return;
  // What cannot be read is the oracles' to report.
  auto Object = llvm::expectedToOptional(BpfObject::parse(Product.str()));
  if (!Object)
    return;
  Code Program(**Object);
  noteCode(Program, Note);
  if (auto Types = llvm::expectedToOptional(btf::Btf::read(**Object))) {
    noteTypes(*Types, Note);
    noteRelocations(*Types, Program, Note);
  }
}

} // namespace bpfhunt
