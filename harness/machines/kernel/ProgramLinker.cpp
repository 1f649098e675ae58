#include "harness/machines/kernel/ProgramLinker.h"

#include "harness/machines/interpreter/StandIn.h"
#include "harness/machines/kernel/init/Protocol.h"

#include "llvm/ADT/DenseMap.h"

namespace bpfhunt {

using namespace bpf;

static constexpr uint64_t MaxDataBytes = 4 << 20;
/// BPF_PSEUDO_MAP_VALUE: the source field of a wide load of a map's address.
static constexpr uint8_t MapValue = 2;

ProgramLinker::ProgramLinker(const BpfObject &Object, const Prototypes &Types)
    : Object(Object), Types(Types), Text(Object), Data(sizeof(uint64_t), 0) {}

void ProgramLinker::emitWide(uint8_t Dst, uint64_t Value, uint8_t Src) {
  emit(Ld | Double, Dst, Src, llvm::Lo_32(Value));
  emit(0, 0, 0, llvm::Hi_32(Value));
}

void ProgramLinker::emitAddress(uint8_t Dst, uint64_t Offset) {
  emitWide(Dst, llvm::Make_64(Offset, GuestMapDescriptor), MapValue);
}

void ProgramLinker::emitCall(Callee Target) {
  Calls.emplace_back(Slots.size(), std::move(Target));
  emit(Jmp | CallOp, 0, LocalCall);
}

Expected<uint64_t> ProgramLinker::addData(StringRef Initial, uint64_t Size) {
  uint64_t Offset = Data.size();
  if (Size > MaxDataBytes || Offset + Size > MaxDataBytes)
    return makeError("its data is too large for a map");
  // A word more, so that the address just past it is still in the map.
  Data.append(Initial).resize(llvm::alignTo(Offset + Size + 1, 8));
  return Offset;
}

Expected<uint64_t> ProgramLinker::addressOf(const Symbol &S) {
  const Section &Home = Object.sections()[S.SectionIndex];
  if (S.Undefined)
    return makeError("it takes the address of an extern");
  if (Home.isCode() || Home.Name == ".jumptables")
    return makeError("it takes the address of code");
  if (!Home.Relocations.empty())
    return makeError("its data holds pointers, which a map cannot");
  bool IsCommon = !S.SectionIndex;
  const void *Key = IsCommon ? static_cast<const void *>(&S) : &Home;
  if (!Placed.count(Key)) {
    Expected<uint64_t> At = addData(Home.Data, IsCommon ? S.Size : Home.Size);
    if (!At)
      return At;
    Placed[Key] = *At;
  }
  return Placed[Key] + (IsCommon ? 0 : S.Value);
}

/// The arithmetic of StandIn::observe(), on r0.
Error ProgramLinker::emitStandIn(const std::string &Name) {
  constexpr uint8_t Argument = 6, Scratch = 7;
  auto Apply = [&](uint8_t Operation, uint8_t Dst, uint64_t Constant) {
    emitWide(Scratch, Constant);
    emit(Alu64 | Operation | FromReg, Dst, Scratch);
  };
  auto Fold = [&](int32_t Shift) {
    emit(Alu64 | Mov | FromReg, Scratch, 0);
    emit(Alu64 | Rsh, Scratch, 0, Shift);
    emit(Alu64 | Xor | FromReg, 0, Scratch);
  };
  // A trap that is not reached must not cost the program its run.
  static const Prototype Nothing{{ValueType::Form::Void}};
  auto Found = Types.find(Name);
  const Prototype *Type = Name == "__bpf_trap"   ? &Nothing
                          : Found != Types.end() ? &Found->second
                                                 : nullptr;
  if (!Type || !Type->isScalar() ||
      Type->Parameters.size() > RegisterArguments || Name == "memcpy" ||
      Name == "memmove" || Name == "memset")
    return makeError("it calls " + Name + ", which the kernel lacks");

  emitWide(0, StandIn(Name).result());
  for (auto [Index, Parameter] : llvm::enumerate(Type->Parameters)) {
    emit(Alu64 | Mov | FromReg, Argument, 1 + Index);
    if (Parameter.isPointer()) {
      emit(Jmp | Jeq, Argument, 0, 0, /*Offset=*/1);
      emit(Alu64 | Mov, Argument, 0, 1);
    } else {
      Apply(And, Argument, Parameter.mask());
    }
    emit(Alu64 | Xor | FromReg, 0, Argument);
    Apply(Add, 0, 0x9e3779b97f4a7c15);
    Fold(30);
    Apply(Mul, 0, 0xbf58476d1ce4e5b9);
    Fold(27);
    Apply(Mul, 0, 0x94d049bb133111eb);
    Fold(31);
  }
  const ValueType &Result = Type->Result;
  if (Result.isPointer()) {
    emit(Alu64 | Mov, 0);
  } else if (Result.Extend != ValueType::Extension::None && Result.Bits < 64) {
    bool Signed = Result.Extend == ValueType::Extension::Sign;
    emit(Alu64 | Lsh, 0, 0, 64 - Result.Bits);
    emit(Alu64 | (Signed ? Arsh : Rsh), 0, 0, 64 - Result.Bits);
  }
  emit(Jmp | Exit, 0);
  return Error::success();
}

Error ProgramLinker::emitLocalCall(const CodeFunction &F, size_t Slot,
                                   const Symbol *Base) {
  if (Base && Base->Undefined) {
    emitCall({nullptr, Base->Name.str()});
    return Error::success();
  }
  uint32_t Section = Base ? Base->SectionIndex : F.SectionIndex;
  size_t Target = (Base ? Base->Value / SlotBytes : Slot) + 1 +
                  Text.sectionOf(F).Slots[Slot].Imm;
  for (const CodeFunction &Each : Text.Functions)
    if (Each.SectionIndex == Section && Each.Begin == Target &&
        Each.End > Target) {
      emitCall({&Each, ""});
      return Error::success();
    }
  return makeError("it calls something that is no function");
}

/// Slot for slot, so that its branches stay right.
Error ProgramLinker::emitFunction(const CodeFunction &F) {
  llvm::DenseMap<uint64_t, const Symbol *> SymbolAt;
  for (const Relocation &R : Object.sections()[F.SectionIndex].Relocations)
    SymbolAt[R.Offset / SlotBytes] = &Object.symbols()[R.Symbol];
  for (size_t Slot = F.Begin; Slot < F.End; ++Slot) {
    const Instruction &I = Text.sectionOf(F).Slots[Slot];
    const Symbol *Base = SymbolAt.lookup(Slot);
    if (I.isWide() && Base) {
      Expected<uint64_t> Address = addressOf(*Base);
      if (!Address)
        return Address.takeError();
      emitAddress(I.Dst, *Address + I.Imm);
      ++Slot;
    } else if (!I.isCall() || I.usesSrc()) {
      Slots.push_back(I);
    } else if (I.Src == HelperCall) {
      emitCall({nullptr, helperName(uint32_t(I.Imm))});
    } else if (Error E = emitLocalCall(F, Slot, Base)) {
      return E;
    }
  }
  return Error::success();
}

Expected<std::string> ProgramLinker::link(const Call &C,
                                          const Prototype &Type) {
  Slots.clear();
  Calls.clear();
  auto Entry = llvm::find_if(Text.Functions, [&](const CodeFunction &F) {
    return F.Name == C.Function;
  });
  if (Entry == Text.Functions.end())
    return makeError("the object has no such function");
  for (auto [Index, A, Parameter] :
       llvm::enumerate(C.Arguments, Type.Parameters)) {
    if (A.Kind == Argument::Form::Arena)
      return makeError("it needs an arena");
    if (A.Kind == Argument::Form::Integer) {
      emitWide(1 + Index, Parameter.passed(A.Value));
      continue;
    }
    Expected<uint64_t> Address = addData(A.Memory, A.Memory.size());
    if (!Address)
      return Address.takeError();
    emitAddress(1 + Index, *Address);
  }
  emitCall({&*Entry, ""});
  if (Type.Result.Kind != ValueType::Form::Void) {
    emitAddress(1, 0);
    emit(Stx | Mem | Double, 1, 0);
  }
  emit(Alu64 | Mov, 0);
  emit(Jmp | Exit, 0);

  // The verifier refuses a function that nothing calls.
  std::map<Callee, size_t> Starts;
  for (size_t I = 0; I < Calls.size(); ++I) {
    auto [Slot, Target] = Calls[I];
    auto [Start, IsNew] = Starts.try_emplace(Target, Slots.size());
    if (IsNew)
      if (Error E = Target.first ? emitFunction(*Target.first)
                                 : emitStandIn(Target.second))
        return E;
    Slots[Slot].Imm = static_cast<int32_t>(Start->second - Slot - 1);
  }
  std::string Bytes(Slots.size() * SlotBytes, 0);
  for (auto [Slot, I] : llvm::enumerate(Slots))
    encodeInstruction(I, &Bytes[Slot * SlotBytes], /*LittleEndian=*/true);
  return Bytes;
}

} // namespace bpfhunt
