// Runs a function of CO-RE accesses on the layout that it was compiled for.

#include "generators/model/Access.h"

#include "llvm/Support/MathExtras.h"

namespace bpfhunt {

/// What a CALL line carries at most.
constexpr uint64_t MaxBytes = 512;

namespace {

using Step = AccessPath::Step;

class AccessEvaluator {
public:
  AccessEvaluator(const AccessFunction &F, uint64_t Input, bool BigEndian);

  void run(ArrayRef<AccessStatement> Body);

  bool Known = true;
  uint64_t Sum = 0;
  /// How many bytes behind p must exist.
  uint64_t Extent = 0;
  std::string Memory;

private:
  struct Field {
    uint64_t BitOffset;
    unsigned Width;
    bool Signed;
  };

  uint64_t unknown() {
    Known = false;
    return 0;
  }
  uint64_t locate(const AccessPath &Path);
  Field fieldAt(const AccessPath &Path);
  std::pair<uint64_t, unsigned> byteAndShift(const Field &F,
                                             unsigned Bit) const;
  uint64_t read(const Field &F);
  void write(const Field &F, uint64_t Value);
  uint64_t load(const AccessPath &Path);
  uint64_t fieldInfo(const AccessPath &Path, unsigned Query);
  uint64_t enumInfo(const AccessValue &V);
  uint64_t combine(const AccessValue &V);
  uint64_t value(const AccessValue &V);
  void store(const AccessStatement &S);

  uint64_t Input;
  bool BigEndian;
};

} // namespace

AccessEvaluator::AccessEvaluator(const AccessFunction &F, uint64_t Input,
                                 bool BigEndian)
    : Memory(MaxBytes, '\0'), Input(Input), BigEndian(BigEndian) {
  // Bytes differ from their neighbours, and half of them are negative.
  if (!F.OnGlobal)
    for (auto [Index, Byte] : llvm::enumerate(Memory))
      Byte = static_cast<char>(0x81 + 37 * Index + Index / 256);
}

/// In bits from p.
uint64_t AccessEvaluator::locate(const AccessPath &Path) {
  uint64_t Bit = 0;
  bool HoldsAddress = true;
  for (const Step &S : Path.Steps) {
    bool OfPointer = S.From->is(TypeKind::Pointer);
    if (S.Kind == Step::Form::Member) {
      Bit += S.member().BitOffset;
    } else if (S.Kind == Step::Form::Dereference ||
               S.Kind == Step::Form::Subscript) {
      // A pointer that comes from memory leads nowhere.
      if (OfPointer && (!HoldsAddress || Bit / 8 % S.To->align()))
        return unknown();
      Bit += (S.Variable ? Input & S.Index : S.Index) * S.To->size() * 8;
      Extent = std::max(Extent, Bit / 8 + S.To->size());
    }
    HoldsAddress = S.Kind == Step::Form::Cast || S.Kind == Step::Form::Keep;
  }
  return Extent > MaxBytes ? unknown() : Bit;
}

AccessEvaluator::Field AccessEvaluator::fieldAt(const AccessPath &Path) {
  const Type *T = Path.type();
  if (T->size() > 8)
    unknown();
  unsigned Width = Path.bits().value_or(T->size() * 8);
  return {locate(Path), Width, T->isSigned()};
}

/// Where bit \p Bit of the field's value is.
std::pair<uint64_t, unsigned>
AccessEvaluator::byteAndShift(const Field &F, unsigned Bit) const {
  uint64_t Position = F.BitOffset + (BigEndian ? F.Width - 1 - Bit : Bit);
  return {Position / 8, BigEndian ? 7 - Position % 8 : Position % 8};
}

uint64_t AccessEvaluator::read(const Field &F) {
  if (!Known)
    return 0;
  uint64_t Value = 0;
  for (unsigned Bit = 0; Bit < F.Width; ++Bit) {
    auto [Byte, Shift] = byteAndShift(F, Bit);
    Value |= uint64_t(Memory[Byte] >> Shift & 1) << Bit;
  }
  return F.Signed ? llvm::SignExtend64(Value, F.Width) : Value;
}

void AccessEvaluator::write(const Field &F, uint64_t Value) {
  for (unsigned Bit = 0; Known && Bit < F.Width; ++Bit) {
    auto [Byte, Shift] = byteAndShift(F, Bit);
    Memory[Byte] = (Memory[Byte] & ~(1 << Shift)) | (Value >> Bit & 1) << Shift;
  }
}

uint64_t AccessEvaluator::load(const AccessPath &Path) {
  uint64_t Value = read(fieldAt(Path));
  return Path.type()->is(TypeKind::Bool) && Value > 1 ? unknown() : Value;
}

/// Whether the compiler sees one chain of accesses from p to the path's end.
static bool isOneChain(const AccessPath &Path) {
  return llvm::none_of(llvm::drop_begin(Path.Steps), [](const Step &S) {
    return S.From->is(TypeKind::Pointer);
  });
}

uint64_t AccessEvaluator::fieldInfo(const AccessPath &Path, unsigned Query) {
  uint64_t Offset = locate(Path) / 8;
  uint64_t Size = Path.type()->size();
  uint64_t Width = Path.bits().value_or(Size * 8);
  if (Query == FieldExists)
    return 1;
  if (Query == FieldSigned)
    return Path.type()->isSigned();
  if (Query == FieldRightShift)
    return 64 - Width;
  // The unit that holds a bitfield is the compiler's choice.
  if (Path.bits())
    return unknown();
  if (Query == FieldByteOffset)
    return isOneChain(Path) ? Offset : unknown();
  return Query == FieldByteSize ? Size : 64 - Width;
}

uint64_t AccessEvaluator::enumInfo(const AccessValue &V) {
  if (V.Query == EnumeratorExists)
    return 1;
  uint64_t Value = V.Ty->Plain->Enumerators[V.Number].Value;
  // BTF before signed enums leaves the extension of the top bit open.
  bool TopBit =
      !V.Ty->isSigned() && V.Ty->size() < 8 && Value >> (V.Ty->size() * 8 - 1);
  return TopBit ? unknown() : Value;
}

uint64_t AccessEvaluator::combine(const AccessValue &V) {
  using Form = AccessValue::Form;
  if (V.Kind == Form::Select)
    return value(V.Parts[Input & 1 ? 0 : 1]);
  uint64_t Left = value(V.Parts[0]);
  uint64_t Right = value(V.Parts[1]);
  switch (V.Kind) {
  case Form::Add:
    return Left + Right;
  case Form::Multiply:
    return Left * Right;
  case Form::Less:
    return Left < Right;
  case Form::ShiftLeft:
    return Left << Right;
  case Form::ShiftRight:
    return Left >> Right;
  default:
    return int64_t(Left) >> Right;
  }
}

uint64_t AccessEvaluator::value(const AccessValue &V) {
  using Form = AccessValue::Form;
  switch (V.Kind) {
  case Form::Input:
    return Input;
  case Form::Constant:
    return V.Number;
  case Form::Load:
    return load(V.Path);
  case Form::FieldRead:
    return isOneChain(V.Path) ? load(V.Path) : unknown();
  case Form::Offset:
    return locate(V.Path) / 8;
  case Form::FieldInfo:
    return fieldInfo(V.Path, V.Query);
  case Form::TypeInfo:
    if (V.Query != TypeSize)
      return 1;
    return V.Ty->isComplete() && V.Ty->size() <= INT32_MAX ? V.Ty->size()
                                                           : unknown();
  case Form::EnumInfo:
    return enumInfo(V);
  case Form::Peek: {
    uint64_t Offset = value(V.Parts[0]);
    if (Offset >= MaxBytes || Offset % V.Number)
      return unknown();
    Extent = std::max(Extent, Offset + V.Number);
    return read({Offset * 8, unsigned(V.Number * 8), false});
  }
  case Form::Address:
  case Form::TypeId:
    return unknown();
  default:
    return combine(V);
  }
}

void AccessEvaluator::store(const AccessStatement &S) {
  uint64_t Value = value(S.Value);
  Field To = fieldAt(S.Path);
  if (S.Kind == AccessStatement::Form::Update)
    Value ^= load(S.Path);
  if (S.Kind == AccessStatement::Form::AtomicAdd)
    Value += To.BitOffset % To.Width ? unknown() : load(S.Path);
  write(To, S.Path.type()->is(TypeKind::Bool) ? Value != 0 : Value);
}

void AccessEvaluator::run(ArrayRef<AccessStatement> Body) {
  using Form = AccessStatement::Form;
  for (const AccessStatement &S : Body) {
    switch (S.Kind) {
    case Form::Add:
      Sum += value(S.Value);
      break;
    case Form::Drop:
      value(S.Value);
      break;
    case Form::Store:
    case Form::Update:
    case Form::AtomicAdd:
      store(S);
      break;
    case Form::Pass:
    case Form::Copy:
      locate(S.Path);
      break;
    case Form::If:
      run(Input & 1 ? S.Body : S.Otherwise);
      break;
    case Form::Loop:
      for (uint64_t Turn = 0; Turn < (Input & 3); ++Turn)
        run(S.Body);
      break;
    }
  }
}

std::optional<Call> evaluateAccesses(const AccessFunction &F, uint64_t Input,
                                     bool BigEndian, uint64_t LeastBytes) {
  AccessEvaluator Machine(F, Input, BigEndian);
  std::string Initial = Machine.Memory;
  Machine.run(F.Body);
  uint64_t Bytes = std::max({Machine.Extent, LeastBytes, uint64_t(1)});
  if (!Machine.Known || Bytes > MaxBytes ||
      (F.OnGlobal && Machine.Extent > F.Root->size()))
    return std::nullopt;

  Call Result = {F.Name, {}, Machine.Sum};
  if (!F.OnGlobal)
    Result.Arguments.push_back(
        {.Kind = Argument::Form::Bytes, .Memory = Initial.substr(0, Bytes)});
  if (usesOf(F).Input)
    Result.Arguments.push_back({.Value = Input, .Memory = ""});
  return Result;
}

} // namespace bpfhunt
