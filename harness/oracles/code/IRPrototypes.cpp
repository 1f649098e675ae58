// This reads lines of text, because LLVM's parser reads only its own release's
// IR, and a prototype has been spelled the same way in all of them.

#include "harness/case/FrontEndOnly.h"
#include "harness/oracles/code/Prototypes.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

namespace bpfhunt {

using Form = ValueType::Form;

/// Splits \p Text at each \p Separator outside brackets, up to the bracket that
/// closes one opened before it.
static SmallVector<StringRef> splitOutside(StringRef Text, char Separator) {
  SmallVector<StringRef> Parts;
  size_t Start = 0, End = 0;
  for (int Depth = 0; End < Text.size(); ++End) {
    if (StringRef("([{<").contains(Text[End]))
      ++Depth;
    else if (StringRef(")]}>").contains(Text[End]) && --Depth < 0)
      break;
    if (Depth == 0 && Text[End] == Separator) {
      Parts.push_back(Text.slice(Start, End).trim());
      Start = End + 1;
    }
  }
  Parts.push_back(Text.slice(Start, End).trim());
  llvm::erase(Parts, "");
  return Parts;
}

/// \p Text is a type among attributes, and perhaps a value.
static ValueType readType(StringRef Text) {
  ValueType Type{Form::Other};
  for (StringRef Word : splitOutside(Text, ' ')) {
    unsigned Bits;
    if (Word.starts_with("byval") || Word.starts_with("sret"))
      return {Form::Other};
    if (Word == "signext")
      Type.Extend = ValueType::Extension::Sign;
    else if (Word == "zeroext")
      Type.Extend = ValueType::Extension::Zero;
    else if (Word == "addrspace(1)" || Word == "addrspace(1)*")
      Type = {Form::ArenaPointer};
    else if (Word == "ptr" || Word.ends_with("*"))
      Type = {Form::Pointer};
    else if (Word == "void")
      Type.Is = Form::Void;
    else if (Word.consume_front("i") && !Word.getAsInteger(10, Bits) &&
             Bits >= 1 && Bits <= 64)
      Type = {Form::Integer, uint8_t(Bits), Type.Extend};
  }
  return Type;
}

namespace {
class IRReader {
public:
  IRReader(StringRef IR, bool FromClang)
      : IR(IR), MarksScalars(FromClang && IR.contains(" noundef")) {}
  Prototypes read();

private:
  void readFunction(StringRef Text);
  void readAssignment(StringRef Line);
  void readCall(StringRef Text);

  StringRef IR;
  bool MarksScalars;
  /// The globals and values that hold the number of a helper.
  llvm::StringMap<uint64_t> Helpers;
  Prototypes Found;
};
} // namespace

static Prototype readPrototype(StringRef Result, StringRef Parameters,
                               bool MarksScalars) {
  Prototype P{readType(Result)};
  for (StringRef Parameter : splitOutside(Parameters, ',')) {
    if (Parameter == "...")
      break;
    bool IsRecord = MarksScalars && !Parameter.contains(" noundef");
    P.Parameters.push_back(IsRecord ? ValueType{Form::Other}
                                    : readType(Parameter));
  }
  return P;
}

void IRReader::readFunction(StringRef Text) {
  auto [Result, Rest] = Text.split('@');
  auto [Name, Parameters] = Rest.split('(');
  Name = Name.trim().trim('"');
  Name.consume_front("\\01");
  if (!Name.starts_with("llvm."))
    Found[Name.str()] = readPrototype(Result, Parameters, MarksScalars);
}

static constexpr StringRef HelperCast = "inttoptr (i64 ";

static std::optional<uint64_t> helperNumberIn(StringRef Text) {
  uint64_t Number;
  if (Text.split(HelperCast).second.consumeInteger(10, Number))
    return std::nullopt;
  return Number;
}

void IRReader::readAssignment(StringRef Line) {
  auto [Name, Value] = Line.split(" = ");
  std::optional<uint64_t> Number;
  if (Name.starts_with("@")) {
    Number = helperNumberIn(Value);
  } else if (Value.starts_with("load ")) {
    auto From = Helpers.find(Value.substr(Value.find('@')).split(',').first);
    if (From != Helpers.end())
      Number = From->second;
  }
  if (Number)
    Helpers[Name] = *Number;
  else
    Helpers.erase(Name);
}

/// \p Text is "RESULT [(PARAMETERS, ...)] CALLEE(ARGUMENTS)".
void IRReader::readCall(StringRef Text) {
  std::optional<uint64_t> Number;
  StringRef Result, Arguments;
  for (StringRef Word : splitOutside(Text, ' ')) {
    Result = Text.take_front(Word.data() - Text.data());
    StringRef Rest = Text.substr(Result.size());
    if (Word == "inttoptr") {
      Number = helperNumberIn(Rest);
      Arguments = Rest.split(")(").second;
    } else if (Word.starts_with("@") ||
               (Word.starts_with("%") && Word.contains('('))) {
      if (auto Held = Helpers.find(Word.split('(').first);
          Held != Helpers.end())
        Number = Held->second;
      Arguments = Rest.split('(').second;
    } else {
      continue;
    }
    break;
  }
  if (!Number)
    return;
  bool IsVariadic = Result.contains("...");
  if (IsVariadic)
    std::tie(Result, Arguments) = Result.split(" (");
  Prototype P = readPrototype(Result, Arguments, MarksScalars && !IsVariadic);
  // Two prototypes for one number: no stand-in can suit both.
  auto [Known, IsNew] = Found.try_emplace(helperName(*Number), P);
  if (!IsNew && Known->second != P)
    Known->second.Result.Is = Form::Other;
}

Prototypes IRReader::read() {
  for (StringRef Line : llvm::split(IR, '\n')) {
    Line = Line.ltrim();
    if (Line.starts_with("define ") || Line.starts_with("declare "))
      readFunction(IR.substr(Line.data() - IR.data()));
    else if (Line.starts_with("@") || Line.starts_with("%"))
      readAssignment(Line);
    if (!Line.starts_with(";") && Line.contains("call "))
      readCall(Line.split("call ").second);
  }
  return std::move(Found);
}

Prototypes readIRPrototypes(StringRef IR, bool FromClang) {
  return IRReader(IR, FromClang).read();
}

Expected<Prototypes> exactPrototypes(const Case &C, Compiler &Compile) {
  if (C.Lang != Language::C)
    return readIRPrototypes(C.Source);
  Expected<Compilation> IR = Compile.compile(stopBeforePasses(C));
  if (!IR)
    return IR.takeError();
  return readIRPrototypes(IR->succeeded() ? IR->Product : "",
                          /*FromClang=*/true);
}

} // namespace bpfhunt
