#include "harness/machines/assembler/Layout.h"

#include "harness/support/Text.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/SaveAndRestore.h"

#include <set>

namespace bpfhunt::assembly {

static constexpr int64_t MaxBytes = 16 << 20;
/// Lines read and symbols looked up, counting repetitions.
static constexpr uint64_t MaxSteps = 2'000'000;
static constexpr unsigned MaxNesting = 32;
/// These put no byte in a section that the source fills.
static constexpr StringRef Remarks[] = {
    ".globl", ".global", ".local", ".hidden",  ".protected",  ".type",
    ".size",  ".file",   ".loc",   ".addrsig", ".addrsig_sym"};

namespace {

/// Where an expression stands.
struct Position {
  Value Dot;
  /// How many numbered labels come before it.
  size_t Numbered = 0;
};

/// Each step gives false for what it does not know.
class LayoutBuilder {
public:
  explicit LayoutBuilder(Layout &Out) : Out(Out) {}

  bool readLines(ArrayRef<TokenLine> Lines);
  bool resolveOperands();

  /// The line that is being read.
  const TokenLine *Current = nullptr;

private:
  Position here() {
    return {{Value::Base::Section, Section, int64_t(Out.SectionSizes[Section])},
            NumberedLabels.size()};
  }
  Value lookUp(StringRef Name, const Position &At);
  Value evaluate(Tokens Written, const Position &At);
  /// The numbers of \p Operands, if all are known by now and none is large.
  std::optional<SmallVector<int64_t>> numbersOf(ArrayRef<Tokens> Operands);
  bool isFree(StringRef Name) const {
    return isName(Name) && Name != "." && !Out.Labels.count(Name) &&
           !Constants.count(Name);
  }

  bool defineLabel(StringRef Name);
  bool repeat(Tokens Count, ArrayRef<TokenLine> &Rest);
  bool readStatement(Tokens Words);
  bool readDirective(StringRef Name, ArrayRef<Tokens> Operands);
  bool switchSection(ArrayRef<Tokens> Operands);
  bool addString(Tokens Written, bool IsTerminated);
  bool addFill(StringRef Directive, ArrayRef<Tokens> Operands);
  bool add(Statement S);

  Layout &Out;
  StringRef Section = ".text";
  std::map<StringRef, std::pair<Tokens, Position>> Constants;
  std::vector<std::pair<StringRef, Value>> NumberedLabels;
  std::set<StringRef> Weak;
  /// For each statement.
  std::vector<std::pair<Position, const TokenLine *>> Origins;
  /// Until all is read, a name may yet be defined.
  bool IsComplete = false;
  /// Makes every label unknown.
  bool HidesLabels = false;
  unsigned Nesting = 0;
  uint64_t Steps = 0;
};

} // namespace

Value LayoutBuilder::lookUp(StringRef Name, const Position &At) {
  llvm::SaveAndRestore Outer(Nesting, Nesting + 1);
  // Another object may define a weak symbol, so no distance to it is known.
  if (Nesting > MaxNesting || ++Steps > MaxSteps || Weak.count(Name))
    return {};
  if (auto Found = Constants.find(Name); Found != Constants.end())
    return evaluate(Found->second.first, Found->second.second);
  if (HidesLabels)
    return {};
  if (Name == ".")
    return At.Dot;
  if (auto Found = Out.Labels.find(Name); Found != Out.Labels.end())
    return Found->second;
  if (IsComplete && (Out.SectionSizes.count(Name) || Name == ".text"))
    return {Value::Base::Section, Name};
  if (isName(Name))
    return IsComplete ? Value{Value::Base::Extern, Name} : Value();
  size_t Step = Name.ends_with("f") ? 1 : -1;
  for (size_t I = At.Numbered - (Step != 1); I < NumberedLabels.size();
       I += Step)
    if (NumberedLabels[I].first == Name.drop_back())
      return NumberedLabels[I].second;
  return {};
}

Value LayoutBuilder::evaluate(Tokens Written, const Position &At) {
  std::optional<Value> Result =
      takeExpression(Written, [&](StringRef Name) { return lookUp(Name, At); });
  return Result && Written.empty() ? *Result : Value();
}

std::optional<SmallVector<int64_t>>
LayoutBuilder::numbersOf(ArrayRef<Tokens> Operands) {
  SmallVector<int64_t> Numbers;
  for (Tokens Written : Operands) {
    Value V = evaluate(Written, here());
    if (!V.isAbsolute() || V.Number < 0 || V.Number > MaxBytes)
      return std::nullopt;
    Numbers.push_back(V.Number);
  }
  return Numbers.empty() ? std::nullopt : std::optional(Numbers);
}

bool LayoutBuilder::add(Statement S) {
  llvm::SaveAndRestore Shown(HidesLabels, true);
  for (Operand &O : S.Operands) {
    Tokens Unsigned =
        O.Written.drop_front(O.Written[0] == "+" || O.Written[0] == "-");
    O.Kind = !evaluate(O.Written, here()).isAbsolute()
                 ? Operand::Sort::LateConstant
             : Unsigned.size() == 1 && !isName(Unsigned[0])
                 ? Operand::Sort::Number
                 : Operand::Sort::Expression;
  }
  S.Line = Current->Number;
  S.Text = Current->text();
  S.Place = here().Dot;
  S.Size += S.Bytes.size();
  // No rule says what a distance to an instruction between two slots is.
  if (S.Shape && S.Place.Number % SlotBytes)
    return false;
  Origins.emplace_back(here(), Current);
  Out.Statements.push_back(std::move(S));
  return (Out.SectionSizes[Section] += Out.Statements.back().Size) <= MaxBytes;
}

bool LayoutBuilder::addString(Tokens Written, bool IsTerminated) {
  constexpr StringRef Escapes = "\\\"bfnrt", Meanings = "\\\"\b\f\n\r\t";
  StringRef Rest = Written.size() == 1 ? Written[0] : "";
  if (!Rest.consume_front("\"") || !Rest.consume_back("\""))
    return false;
  std::string Bytes;
  while (!Rest.empty()) {
    bool IsEscape = Rest.consume_front("\\");
    StringRef Digits = Rest.take_front(3).take_while(llvm::isDigit);
    if (uint8_t Code; IsEscape && !Digits.getAsInteger(8, Code))
      Bytes += char(Code);
    else if (!IsEscape)
      Bytes += Rest[0];
    else if (!Rest.empty() && Escapes.contains(Rest[0]))
      Bytes += Meanings[Escapes.find(Rest[0])];
    else
      return false;
    Rest = Rest.drop_front(IsEscape && !Digits.empty() ? Digits.size() : 1);
  }
  return add({.Bytes = Bytes.append(IsTerminated, 0)});
}

/// A size or an alignment, and perhaps a byte to fill with.
bool LayoutBuilder::addFill(StringRef Directive, ArrayRef<Tokens> Operands) {
  std::optional<SmallVector<int64_t>> Numbers = numbersOf(Operands);
  if (!Numbers || Numbers->size() > 2)
    return false;
  uint64_t Size = Numbers->front();
  bool Aligns = Directive.ends_with("align"), HasByte = Numbers->size() > 1;
  if (Directive == ".p2align")
    Size = Size < 24 ? 1 << Size : 0;
  if ((Aligns && !llvm::isPowerOf2_64(Size)) ||
      (HasByte && Numbers->back() > UINT8_MAX))
    return false;
  if (Aligns)
    Size = -Out.SectionSizes[Section] % Size;
  char Byte = HasByte ? char(Numbers->back()) : 0;
  return add({.Bytes = std::string(Size, Byte),
              .IsPadding = Aligns && !Byte,
              .NamesFill = HasByte});
}

bool LayoutBuilder::switchSection(ArrayRef<Tokens> Operands) {
  // Further operands name a group, or tell namesakes apart.
  constexpr size_t NameFlagsTypeAndSize = 4;
  if (Operands.empty() || Operands[0].empty() ||
      Operands.size() > NameFlagsTypeAndSize ||
      (Operands.size() > 1 && llvm::any_of(Operands[1], [](StringRef Flags) {
         return Flags.find_first_not_of("\"awxMS") != StringRef::npos;
       })))
    return false;
  Section = TokenLine{0, Operands[0]}.text().trim('"');
  return !Section.contains('\\') && !Section.contains(' ');
}

bool LayoutBuilder::readDirective(StringRef Name, ArrayRef<Tokens> Operands) {
  Name = llvm::StringSwitch<StringRef>(Name)
             .Case(".2byte", ".short")
             .Cases({".4byte", ".int"}, ".long")
             .Case(".8byte", ".quad")
             .Default(Name);
  if (const Field *Datum = fieldNamed(Name))
    return llvm::all_of(Operands, [&](Tokens Written) {
      return !Written.empty() &&
             add({.Size = Datum->Bits / 8, .Operands = {{Datum, Written}}});
    });
  if (llvm::is_contained({".ascii", ".asciz", ".string"}, Name))
    return llvm::all_of(Operands, [&](Tokens Written) {
      return addString(Written, Name != ".ascii");
    });
  if (llvm::is_contained(
          {".zero", ".space", ".skip", ".p2align", ".balign", ".align"}, Name))
    return addFill(Name, Operands);
  if (Name == ".section")
    return switchSection(Operands);
  if (llvm::is_contained({".text", ".data", ".bss"}, Name)) {
    Section = Name;
    return Operands.empty();
  }
  if (Name == ".set" || Name == ".equ")
    return Operands.size() == 2 && Operands[0].size() == 1 &&
           isFree(Operands[0][0]) &&
           Constants.try_emplace(Operands[0][0], Operands[1], here()).second;
  if (Name != ".weak")
    return llvm::is_contained(Remarks, Name) || Name.starts_with(".cfi_");
  for (Tokens Symbol : Operands)
    Weak.insert(Symbol.begin(), Symbol.end());
  return true;
}

bool LayoutBuilder::readStatement(Tokens Words) {
  if (!Words[0].starts_with(".")) {
    std::optional<Statement> Matched = matchInstruction(Words);
    return Matched && add(std::move(*Matched));
  }
  SmallVector<Tokens> Operands;
  for (Tokens Rest = Words;
       Rest.size() > 1 || (!Rest.empty() && Rest[0] == ",");
       Rest = Rest.drop_front(Operands.back().size() + 1))
    Operands.push_back(
        Rest.drop_front().take_until([](StringRef W) { return W == ","; }));
  return readDirective(Words[0], Operands);
}

bool LayoutBuilder::defineLabel(StringRef Name) {
  if (llvm::all_of(Name, llvm::isDigit))
    NumberedLabels.emplace_back(Name, here().Dot);
  else if (isFree(Name))
    Out.Labels[Name] = here().Dot;
  else
    return false;
  return true;
}

/// Takes the body of a `.rept`, and its `.endr`, from \p Rest.
bool LayoutBuilder::repeat(Tokens Count, ArrayRef<TokenLine> &Rest) {
  llvm::SaveAndRestore Outer(Nesting, Nesting + 1);
  std::optional<SmallVector<int64_t>> Times = numbersOf(Count);
  int Open = 1;
  ArrayRef<TokenLine> Body = Rest.take_while([&](const TokenLine &L) {
    return Open += (L.Words[0] == ".rept") - (L.Words[0] == ".endr");
  });
  if (!Times || Open || Nesting > MaxNesting)
    return false;
  Rest = Rest.drop_front(Body.size() + 1);
  return llvm::all_of(llvm::seq(Times->front()), [&](int64_t) {
    return ++Steps <= MaxSteps && readLines(Body);
  });
}

bool LayoutBuilder::readLines(ArrayRef<TokenLine> Lines) {
  while (!Lines.empty()) {
    Current = &Lines.consume_front();
    Tokens Words = Current->Words;
    for (; Words.size() > 1 && Words[1] == ":"; Words = Words.drop_front(2))
      if (!defineLabel(Words[0]))
        return false;
    if (!Words.empty() &&
        (++Steps > MaxSteps ||
         !(Words[0] == ".rept" ? repeat(Words.drop_front(), Lines)
                               : readStatement(Words))))
      return false;
  }
  return true;
}

bool LayoutBuilder::resolveOperands() {
  IsComplete = true;
  for (auto [S, Origin] : llvm::zip(Out.Statements, Origins))
    for (Operand &O : S.Operands) {
      Current = Origin.second;
      O.Is = evaluate(O.Written, Origin.first);
      if (O.Is.isAddress())
        O.Kind = Operand::Sort::Address;
      if (O.Is.From == Value::Base::Unknown ||
          (O.Is.isAddress() && O.Into->isRelative() && O.Is.Number % SlotBytes))
        return false;
    }
  return true;
}

Expected<Layout> layOut(StringRef Source) {
  Layout Out{.Lines = splitStatements(Source)};
  LayoutBuilder Builder(Out);
  if (Builder.readLines(Out.Lines) && Builder.resolveOperands())
    return Out;
  return makeError(formatv("line {0}: {1}", Builder.Current->Number,
                           oneLine(Builder.Current->text())));
}

} // namespace bpfhunt::assembly
