// Binds the operands of inline assembly to its text.

#include "harness/machines/reference/Assembly.h"

#include "llvm/IR/InlineAsm.h"

namespace bpfhunt::ref {

using enum Opcode;
using llvm::InlineAsm;

/// \p Text with each $N or ${N:x} replaced.
static std::optional<std::string> substitute(StringRef Text,
                                             ArrayRef<std::string> Operands) {
  std::string Result;
  for (size_t At; (At = Text.find('$')) != StringRef::npos;) {
    Result += Text.take_front(At);
    Text = Text.drop_front(At + 1);
    if (Text.consume_front("{:uid}"))
      continue;
    bool IsBraced = Text.consume_front("{");
    size_t Number;
    if (Text.consumeInteger(10, Number) || Number >= Operands.size())
      return std::nullopt;
    if (IsBraced && !Text.consume_front(":l}") && !Text.consume_front("}"))
      return std::nullopt;
    Result += Operands[Number];
  }
  return Result + Text.str();
}

/// The number of the register in a constraint such as {r1}.
static std::optional<unsigned> fixedRegisterOf(StringRef Code) {
  unsigned Number;
  bool IsFixed = (Code.consume_front("{r") || Code.consume_front("{w")) &&
                 Code.consume_back("}") && llvm::to_integer(Code, Number, 10) &&
                 Number < bpf::FramePointer;
  return IsFixed ? std::optional(Number) : std::nullopt;
}

Slots FunctionTranslator::inlineAsm(const llvm::CallBase &Call) {
  const auto &Asm = *llvm::cast<InlineAsm>(Call.getCalledOperand());
  auto Refuse = [&] {
    return Slots{refuse("it has inline assembly that is not understood")};
  };
  AsmStatement Statement;
  Slot Unknown = Whole.constant(Value::undefined(64));
  bool IsEmpty = Asm.getAsmString().trim().empty();
  auto RegisterOf = [&](unsigned Number) -> AsmRegister & {
    auto [Found, IsNew] = Statement.Registers.try_emplace(Number);
    if (IsNew)
      Found->second.Holder = emit(Move, 0, Unknown);
    return Found->second;
  };
  for (unsigned Number = 0; !IsEmpty && Number <= bpf::FramePointer; ++Number)
    RegisterOf(Number);

  Scalars Results = scalarsOf(Call.getType());
  SmallVector<unsigned> Outputs, Numbers;
  std::vector<std::string> Operands;
  unsigned NextArgument = 0, NextLabel = 1;
  for (const InlineAsm::ConstraintInfo &Info : Asm.ParseConstraints()) {
    if (Info.Codes.empty())
      return Refuse();
    StringRef Code = Info.Codes[0];
    std::optional<unsigned> Fixed = fixedRegisterOf(Code);
    if (Info.Type == InlineAsm::isClobber) {
      Statement.ClobbersMemory |= Code == "{memory}";
      if (Fixed)
        RegisterOf(*Fixed).MayWrite = true;
      continue;
    }
    unsigned Index = Operands.size(), Tied;
    bool IsTied = llvm::to_integer(Code, Tied, 10) && Tied < Index;
    unsigned Number = IsTied
                          ? Numbers[Tied]
                          : Fixed.value_or(AsmStatement::FirstOperand + Index);
    Numbers.push_back(Number);
    std::string Name = (Code == "w" || Code.starts_with("{w") ? "w" : "r") +
                       std::to_string(Number);
    Operands.push_back(IsTied ? Operands[Tied] : Name);
    auto Allows = [&](StringRef Letter) {
      return llvm::is_contained(Info.Codes, Letter);
    };
    bool InRegister = Fixed || IsTied || Allows("r") || Allows("w");

    if (Info.Type == InlineAsm::isLabel) {
      if (!Call.isTerminator() || NextLabel >= Call.getNumSuccessors())
        return Refuse();
      Statement.Labels[Index] = newLabel();
      Operands.back() = "@" + std::to_string(Index);
      ++NextLabel;
      continue;
    }
    if (Info.Type == InlineAsm::isOutput && !Info.isIndirect) {
      AsmRegister &R = RegisterOf(Number);
      R.MayWrite = true;
      R.MayOverlapInput = !Info.isEarlyClobber && !Fixed;
      Outputs.push_back(Number);
      if (!InRegister)
        return Refuse();
      continue;
    }
    if (NextArgument == Call.arg_size())
      return Refuse();
    const llvm::Value *Argument = Call.getArgOperand(NextArgument++);
    const auto *Integer = llvm::dyn_cast<llvm::ConstantInt>(Argument);
    unsigned Width = widthOf(Argument);
    // The compiler chooses between the alternatives of a constraint.
    if (Width > 64 || (Info.Codes.size() > 1 && !IsEmpty))
      return Refuse();
    if (!InRegister && !Info.isIndirect) {
      Statement.Symbols[Index] =
          resize(slotOf(Argument), Width, 64, /*IsSigned=*/Width > 1);
      Operands.back() =
          Integer ? std::to_string(Width == 1 ? Integer->getZExtValue() * 1LL
                                              : Integer->getSExtValue())
                  : "@" + std::to_string(Index);
      continue;
    }
    AsmRegister &R = RegisterOf(Number);
    R.IsOnlyInput = !R.MayWrite;
    R.IsMemoryOperand = Info.isIndirect;
    if (Info.isIndirect && InRegister && !IsEmpty)
      return Refuse();
    if (Info.isIndirect)
      Operands.back() = "(" + Name + " + 0)";
    // Nothing says what a register holds above a narrow operand.
    Slot Own = slotOf(Argument), Zeros = resize(Own, Width, 64);
    move(R.Holder,
         Width == 64 ? Own
                     : emit(Guess, 64, Zeros, resize(Own, Width, 64, true),
                            emit(Or, 64, Zeros,
                                 number(0x5a5a5a5a5a5a5a5a & ~maskOf(Width)))));
  }

  std::optional<std::string> Text = substitute(Asm.getAsmString(), Operands);
  if (!Text || Outputs.size() != Results.size() ||
      llvm::any_of(Results, [](const Scalar &S) { return S.Width > 64; }))
    return Refuse();
  Statement.Text = std::move(*Text);
  if (!lowerAssembly(Statement, *this))
    return Refuse();

  Slots Final(Results.size());
  for (Slot &S : Final)
    S = fresh();
  auto Conclude = [&] {
    for (auto [S, Number, Part] : llvm::zip(Final, Outputs, Results))
      move(S, resize(Statement.Registers[Number].Holder, 64, Part.Width));
  };
  uint32_t Through = newLabel();
  jump(Through);
  for (auto [Index, Label] : llvm::enumerate(Statement.Labels)) {
    place(Label.second);
    Conclude();
    jump(edgeTo(Call.getSuccessor(Index + 1)));
  }
  place(Through);
  Conclude();
  return Final;
}

} // namespace bpfhunt::ref
