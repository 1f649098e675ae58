#include "harness/case/Call.h"

#include "llvm/ADT/StringExtras.h"

namespace bpfhunt {

static Expected<uint64_t> parseInteger(StringRef Text) {
  StringRef Digits = Text;
  bool Negative = Digits.consume_front("-");
  uint64_t Value;
  if (Digits.getAsInteger(0, Value) || (Negative && Value > uint64_t(1) << 63))
    return makeError("'" + Text + "' is not a 64-bit integer");
  return Negative ? -Value : Value;
}

static Expected<Argument> parseArgument(StringRef Text) {
  Argument A;
  if (Text.consume_front("bytes:"))
    A.Kind = Argument::Form::Bytes;
  else if (Text.consume_front("arena:"))
    A.Kind = Argument::Form::Arena;
  if (A.Kind == Argument::Form::Integer) {
    if (Error E = parseInteger(Text).moveInto(A.Value))
      return E;
  } else if (Text.size() % 2 || !llvm::tryGetFromHex(Text, A.Memory)) {
    return makeError("'" + Text + "' is not pairs of hexadecimal digits");
  }
  return A;
}

Expected<Call> parseCall(StringRef Text) {
  size_t Open = Text.find('('), Close = Text.find(')');
  StringRef Name = Text.take_front(Open).trim();
  StringRef Rest = Text.substr(Close).substr(1).trim();
  bool Stated = Rest.consume_front("==");
  if (Close == StringRef::npos || Open > Close || Name.empty() ||
      Name.contains(' ') || (!Stated && !Rest.empty()))
    return makeError(
        "expected 'CALL: function(arguments)', with or without '== value'");

  Call C{Name.str()};
  if (StringRef List = Text.slice(Open + 1, Close).trim(); !List.empty())
    for (StringRef Item : llvm::split(List, ','))
      if (Error E =
              parseArgument(Item.trim()).moveInto(C.Arguments.emplace_back()))
        return E;
  if (C.Arguments.size() > MaxArguments)
    return makeError("a BPF function takes at most " + Twine(MaxArguments) +
                     " arguments");
  if (Stated)
    if (Error E = parseInteger(Rest.trim()).moveInto(C.Result))
      return E;
  return C;
}

static std::string printInteger(uint64_t Value) {
  auto Signed = static_cast<int64_t>(Value);
  if (Signed > -1000 && Signed < 1000)
    return std::to_string(Signed);
  return "0x" + llvm::utohexstr(Value, /*LowerCase=*/true);
}

std::string printCall(const Call &C) {
  std::string Text = C.Function + "(";
  llvm::ListSeparator Comma;
  for (const Argument &A : C.Arguments) {
    Text += Comma;
    if (A.Kind == Argument::Form::Integer)
      Text += printInteger(A.Value);
    else
      Text += (A.Kind == Argument::Form::Bytes ? "bytes:" : "arena:") +
              llvm::toHex(A.Memory, /*LowerCase=*/true);
  }
  Text += ")";
  if (C.Result)
    Text += " == " + printInteger(*C.Result);
  return Text;
}

std::string misuseOf(const Call &C, const Prototype &Type) {
  if (C.Arguments.size() != Type.Parameters.size())
    return formatv("{0} takes {1} argument(s)", C.Function,
                   Type.Parameters.size());
  if (C.Result && Type.Result.Kind == ValueType::Form::Void)
    return C.Function + " returns nothing";
  for (auto [Index, A, Parameter] :
       llvm::enumerate(C.Arguments, Type.Parameters)) {
    if (A.Kind == Argument::Form::Integer)
      continue;
    bool WantsArena = Parameter.Kind == ValueType::Form::ArenaPointer;
    if (Parameter.Bits < 64)
      return formatv("argument {0} must be an integer", Index + 1);
    if (Parameter.isPointer() &&
        WantsArena != (A.Kind == Argument::Form::Arena))
      return formatv("argument {0} must be {1}:HEX", Index + 1,
                     WantsArena ? "arena" : "bytes");
  }
  return "";
}

} // namespace bpfhunt
