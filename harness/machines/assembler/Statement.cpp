#include "harness/machines/assembler/Statement.h"

#include "harness/readers/object/ByteOrder.h"

#include "llvm/Support/Endian.h"

namespace bpfhunt::assembly {

using enum Field::Role;

StringRef nameOf(Operand::Sort Kind) {
  static constexpr StringRef Names[] = {"a number", "an expression",
                                        "a late constant", "an address"};
  return Names[static_cast<size_t>(Kind)];
}

/// Takes from \p Rest what \p Pattern, a token of a form, stands for.
static bool take(StringRef Pattern, Tokens &Rest, Statement &Into) {
  if (Rest.empty())
    return false;
  if (!Pattern.starts_with("$"))
    return Rest.consume_front() == Pattern;
  if (const Field *F = fieldNamed(Pattern)) {
    Tokens Start = Rest;
    if ((F->What == MemoryOffset && Rest[0] != "+" && Rest[0] != "-") ||
        !takeExpression(Rest, [](StringRef) { return Value(); }))
      return false;
    Into.Operands.push_back({F, Start.drop_back(Rest.size())});
    return true;
  }
  std::optional<uint8_t> Number =
                             registerNumber(Rest.consume_front(), Pattern[1]),
                         &Register = Pattern[2] == 'd' ? Into.Dst : Into.Src;
  Into.SplitsRegister |= Register && Register != Number;
  return (Register = Number).has_value();
}

std::optional<Statement> matchInstruction(Tokens Words) {
  for (const Form &F : allForms()) {
    Statement S{.Size = F.Fixed.isWide() ? 2 * SlotBytes : SlotBytes,
                .Shape = &F};
    Tokens Rest = Words;
    if (llvm::all_of(F.Words,
                     [&](StringRef Word) { return take(Word, Rest, S); }) &&
        Rest.empty())
      return S;
  }
  return std::nullopt;
}

/// A jump counts from the slot after \p From.
static int64_t slotsTo(const Value &Target, const Value &From) {
  return int64_t(uint64_t(Target.Number) - From.Number) / SlotBytes - 1;
}

const Operand *Statement::misfit() const {
  for (const Operand &O : Operands) {
    bool IsDistance = O.Into->isRelative() && O.Is.isBeside(Place);
    if (IsDistance          ? !O.Into->holds(slotsTo(O.Is, Place))
        : O.Is.isAbsolute() ? !O.Into->holds(O.Is.Number)
                            : !O.Into->takesAddress())
      return &O;
  }
  return nullptr;
}

/// What goes in the field of \p O. The addend of a relocation is kept there.
static std::optional<int64_t> contentOf(const Operand &O, const Value &Place,
                                        std::optional<Value> Symbol) {
  if (O.Is.isAbsolute())
    return O.Is.Number;
  if (O.Into->isRelative() && !Symbol)
    Symbol = Place;
  if (!Symbol || !O.Is.isBeside(*Symbol))
    return std::nullopt;
  uint64_t Addend = uint64_t(O.Is.Number) - Symbol->Number;
  // Loaders add only the low half of a wide load.
  return O.Into->isRelative()            ? slotsTo(O.Is, *Symbol)
         : O.Into->What == WideImmediate ? int64_t(uint32_t(Addend))
                                         : int64_t(Addend);
}

static std::string encodeDatum(uint64_t Number, size_t Size,
                               bool LittleEndian) {
  std::string Bytes(sizeof Number, 0);
  llvm::support::endian::write64(Bytes.data(), Number,
                                 byteOrderOf(LittleEndian));
  return Bytes.substr(LittleEndian ? 0 : Bytes.size() - Size, Size);
}

std::optional<std::string>
encode(const Statement &S, std::optional<Value> Symbol, bool LittleEndian) {
  if (Symbol && llvm::none_of(S.Operands, [](const Operand &O) {
        return O.Is.isAddress();
      }))
    return std::nullopt;
  Instruction I = S.Shape ? S.Shape->Fixed : Instruction(), High;
  I.Dst = S.Dst.value_or(0);
  I.Src = S.Src.value_or(0);
  for (const Operand &O : S.Operands) {
    std::optional<int64_t> Content = contentOf(O, S.Place, Symbol);
    if (!Content)
      return std::nullopt;
    switch (O.Into->What) {
    case Datum:
      return encodeDatum(*Content, S.Size, LittleEndian);
    case MemoryOffset:
    case Branch:
      I.Offset = int16_t(*Content);
      break;
    case LoadKind:
      I.Src = *Content;
      break;
    case ToSpace:
      I.Imm = int32_t(*Content << 16);
      break;
    case Callee:
      I.Src = O.Is.isAddress() ? bpf::LocalCall : bpf::HelperCall;
      [[fallthrough]];
    default:
      I.Imm |= int32_t(*Content);
      High.Imm = int32_t(*Content >> 32);
    }
  }
  if (!S.Shape)
    return S.Bytes;
  std::string Bytes(2 * SlotBytes, 0);
  encodeInstruction(I, Bytes.data(), LittleEndian);
  encodeInstruction(High, Bytes.data() + SlotBytes, LittleEndian);
  return Bytes.substr(0, S.Size);
}

} // namespace bpfhunt::assembly
