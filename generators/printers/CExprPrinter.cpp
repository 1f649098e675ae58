#include "generators/printers/CExprPrinter.h"

#include "generators/model/Arithmetic.h"
#include "generators/model/Queries.h"
#include "generators/printers/CTypePrinter.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace bpfhunt {
namespace {

/// Copies are written out up to this many characters, which is enough to pass
/// the columns that BTF can record.
constexpr uint64_t MaxWrittenOut = 2000;
constexpr uint64_t MaxDecimal = 999;

/// What libbpf's BPF_CORE_READ_BITFIELD does with the answers to its queries.
constexpr StringRef FieldReader = R"(static unsigned long
field(void *at, int size, int left, int right, int sign) {
  unsigned long v = size == 1   ? *(unsigned char *)at
                    : size == 2 ? *(unsigned short *)at
                    : size == 4 ? *(unsigned *)at
                                : *(unsigned long *)at;
  return sign ? (long)(v << left) >> right : v << left >> right;
}
)";

struct Spelling {
  Op Operator;
  StringRef Text;
  Binding Binds;
};

constexpr Spelling Spellings[] = {
    {Op::Negate, "-", Binding::Prefix},
    {Op::Complement, "~", Binding::Prefix},
    {Op::LogicalNot, "!", Binding::Prefix},
    {Op::ByteSwap, "bswap", Binding::Postfix},
    {Op::BitReverse, "bitreverse", Binding::Postfix},
    {Op::LeadingZeros, "clz", Binding::Postfix},
    {Op::TrailingZeros, "ctz", Binding::Postfix},
    {Op::PopCount, "popcount", Binding::Postfix},
    {Op::Parity, "parity", Binding::Postfix},
    {Op::FirstSet, "ffs", Binding::Postfix},
    {Op::Abs, "abs", Binding::Postfix},
    {Op::RotateLeft, "rotateleft", Binding::Postfix},
    {Op::RotateRight, "rotateright", Binding::Postfix},
    {Op::Add, "+", Binding::Sum},
    {Op::Sub, "-", Binding::Sum},
    {Op::Mul, "*", Binding::Product},
    {Op::Div, "/", Binding::Product},
    {Op::Rem, "%", Binding::Product},
    {Op::And, "&", Binding::And},
    {Op::Or, "|", Binding::Or},
    {Op::Xor, "^", Binding::Xor},
    {Op::Shl, "<<", Binding::Shift},
    {Op::Shr, ">>", Binding::Shift},
    {Op::Eq, "==", Binding::Equality},
    {Op::Ne, "!=", Binding::Equality},
    {Op::Lt, "<", Binding::Relation},
    {Op::Le, "<=", Binding::Relation},
    {Op::Gt, ">", Binding::Relation},
    {Op::Ge, ">=", Binding::Relation},
    {Op::LogicalAnd, "&&", Binding::LogicalAnd},
    {Op::LogicalOr, "||", Binding::LogicalOr},
    {Op::Comma, ",", Binding::Comma},
};

} // namespace

static const Spelling &spellingOf(Op Operator) {
  return *llvm::find_if(
      Spellings, [&](const Spelling &S) { return S.Operator == Operator; });
}

/// The name of the builtin that does \p E at the width of its first operand.
static std::string builtinName(const Expr *E) {
  std::string Name = spellingOf(E->Operator).Text.str();
  unsigned Width = E->Operands[0]->Ty->width();
  if (E->Operator == Op::Abs)
    Name.insert(0, Width == 64 ? "l" : "");
  else if (E->Operator >= Op::LeadingZeros && E->Operator <= Op::FirstSet)
    Name += Width == 64 ? "l" : "";
  else
    Name += std::to_string(Width);
  return "__builtin_" + Name;
}

std::string constantText(const Type *T, Word Value) {
  bool Negative = SignedWord(Value) < 0;
  uint64_t Size = Negative ? -Value : Value;
  bool TopBit = Size >> (std::min(T->width(), 64u) - 1);
  std::string Digits = Size > MaxDecimal
                           ? "0x" + llvm::utohexstr(Size, /*LowerCase=*/true)
                           : std::to_string(Size);
  // The least value of a signed type has no literal, and nor has a pointer.
  if (!T->is(TypeKind::Integer) || T->size() < 4 || T->size() > 8 ||
      (T->isSigned() && TopBit))
    return "(" + declarationOf(T) + ")" + (Negative && !TopBit ? "-" : "") +
           Digits;
  // A hexadecimal literal is unsigned or long by itself if it has to be.
  if (!T->isSigned() && !TopBit)
    Digits += 'U';
  if (T->size() == 8 && Size >> 32 == 0)
    Digits += 'L';
  return Negative ? "-" + Digits : Digits;
}

static Binding bindingOf(const Expr *E, Binding OfHole) {
  switch (E->Kind) {
  case ExprKind::Cast:
    return E->Implicit ? bindingOf(E->Operands[0], OfHole) : Binding::Prefix;
  case ExprKind::Constant:
  case ExprKind::Deref:
  case ExprKind::AddressOf:
  case ExprKind::LabelAddress:
    return Binding::Prefix;
  case ExprKind::Unary:
  case ExprKind::Binary:
    return spellingOf(E->Operator).Binds;
  case ExprKind::Conditional:
    return Binding::Conditional;
  case ExprKind::Assign:
    return Binding::Assignment;
  case ExprKind::Repeat:
    return bindingOf(E->Operands[1], Binding::Postfix);
  case ExprKind::Hole:
    return OfHole;
  default:
    return Binding::Postfix;
  }
}

static bool isIncrement(const Expr *E) {
  if (E->Kind != ExprKind::Assign ||
      (E->Operator != Op::Add && E->Operator != Op::Sub))
    return false;
  const Expr *By = E->Operands[1];
  if (By->Implicit)
    By = By->Operands[0];
  return By->Kind == ExprKind::Constant && By->Value == 1 &&
         By->Ty->isSigned() && By->Ty->size() == 4;
}

std::string CExprPrinter::print(const Expr *E, Binding Least) {
  Binding Binds = isIncrement(E) ? Binding::Prefix : bindingOf(E, HoleBinding);
  return Binds < Least ? "(" + printBare(E) + ")" : printBare(E);
}

std::string CExprPrinter::printConverted(const Expr *E, Binding Least) {
  if (E->Kind != ExprKind::Cast || !E->Ty->isIntegral() ||
      !E->Operands[0]->Ty->isIntegral())
    return print(E, Least);
  return print(E->Operands[0], Least);
}

std::string CExprPrinter::printUnary(const Expr *E) {
  const Spelling &S = spellingOf(E->Operator);
  if (S.Binds == Binding::Postfix)
    return builtinName(E) + "(" + printList(E->Operands) + ")";
  std::string Operand = print(E->Operands[0], Binding::Prefix);
  bool WouldJoin =
      S.Text == "-" && (Operand[0] == '-' || Operand[0] == HoleMark);
  return S.Text.str() + (WouldJoin ? " " : "") + Operand;
}

/// How tightly an operand must bind to do without parentheses. Where few
/// readers know C's precedence, and clang warns, they stay.
static Binding clearWithin(const Expr *Parent, const Expr *Operand,
                           Binding Least) {
  Binding Binds = spellingOf(Parent->Operator).Binds;
  if (Operand->Implicit)
    Operand = Operand->Operands[0];
  // Newer releases of clang refuse `a < b < c`.
  if (Binds == Binding::Relation)
    return Binding::Shift;
  if (Operand->Kind != ExprKind::Binary ||
      Operand->Operator == Parent->Operator)
    return Least;
  if (Binds == Binding::LogicalOr)
    return Binding::Or;
  bool Obscure = (Binds >= Binding::Or && Binds <= Binding::And) ||
                 Binds == Binding::Shift;
  return Obscure ? Binding::Product : Least;
}

std::string CExprPrinter::printBinary(const Expr *E) {
  const Spelling &S = spellingOf(E->Operator);
  if (S.Binds == Binding::Postfix)
    return builtinName(E) + "(" + printList(E->Operands) + ")";
  const Expr *Left = E->Operands[0], *Right = E->Operands[1];
  auto Tighter = static_cast<Binding>(static_cast<int>(S.Binds) + 1);
  std::string Text = print(Left, clearWithin(E, Left, S.Binds));
  Text += (E->Operator == Op::Comma ? "" : " ") + S.Text.str() + " ";
  return Text + print(Right, clearWithin(E, Right, Tighter));
}

std::string CExprPrinter::printAssign(const Expr *E) {
  std::string Place = print(E->Operands[0], Binding::Prefix);
  if (E->Operator == Op::None)
    return Place + " = " + printConverted(E->Operands[1]);
  std::string Sign = spellingOf(E->Operator).Text.str();
  if (isIncrement(E))
    return Sign + Sign + Place;
  return Place + " " + Sign + "= " + print(E->Operands[1], Binding::Assignment);
}

std::string CExprPrinter::printMember(const Expr *E) {
  // The members of an anonymous record are named as its parent's.
  const Expr *Record = E->Operands[0];
  while (Record->Kind == ExprKind::Member && Record->member().Name.empty())
    Record = Record->Operands[0];
  if (Record->Kind == ExprKind::Deref)
    return print(Record->Operands[0], Binding::Postfix) + "->" +
           E->member().Name;
  return print(Record, Binding::Postfix) + "." + E->member().Name;
}

std::string CExprPrinter::printList(ArrayRef<Expr *> Elements) {
  std::string Text;
  for (const Expr *Element : Elements)
    Text += (Text.empty() ? "" : ", ") + printConverted(Element);
  return Text;
}

std::string CExprPrinter::printSpelled(const Expr *E) {
  std::string Text;
  for (size_t I = 0; I < E->Text.size(); ++I) {
    if (E->Text[I] == '$')
      Text += print(E->Operands[E->Text[++I] - '0'], Binding::Assignment);
    else
      Text += E->Text[I];
  }
  return Text;
}

std::string CExprPrinter::printFieldInfo(const Expr *Place, unsigned Query) {
  return formatv("__builtin_preserve_field_info({0}, {1})", print(Place),
                 Query);
}

std::string CExprPrinter::printQuery(const Expr *E) {
  auto Query = static_cast<unsigned>(E->Value);
  if (E->Kind == ExprKind::FieldInfo)
    return printFieldInfo(E->Operands[0], Query);
  std::string Pointer = declarationOf(E->Computed);
  if (E->Kind == ExprKind::EnumInfo)
    return formatv(
        "__builtin_preserve_enum_value(*({0}){1}, {2})", Pointer,
        E->Computed->element()->Plain->Enumerators[E->Operands[0]->Value].Name,
        Query);
  return formatv("__builtin_{0}(*({1})0, {2})",
                 E->Kind == ExprKind::TypeId ? "btf_type_id"
                                             : "preserve_type_info",
                 Pointer, Query);
}

std::string CExprPrinter::printFieldRead(const Expr *E) {
  ReadsFields = true;
  std::string Text = "field(" + print(E->Operands[1], Binding::Sum);
  for (unsigned Query : {FieldByteOffset, FieldByteSize, FieldLeftShift,
                         FieldRightShift, FieldSigned})
    Text += (Query == FieldByteOffset ? " + " : ", ") +
            printFieldInfo(E->Operands[0], Query);
  return Text + ")";
}

std::string CExprPrinter::prelude() const {
  return ReadsFields ? Macros + FieldReader.str() : Macros;
}

std::string CExprPrinter::copies(StringRef Text, uint64_t Count) {
  std::string Result;
  if (Text.size() * Count <= MaxWrittenOut) {
    while (Count--)
      Result += Text;
    return Result;
  }
  // Macro number N of a family stands for ten to the N copies.
  std::string Family(1 + MacroFamilies / 26, 'A' + MacroFamilies % 26);
  ++MacroFamilies;
  std::string Meaning = Text.trim().str();
  for (unsigned Power = 0; Count; ++Power, Count /= 10) {
    std::string Name = Family + std::to_string(Power);
    Macros += "#define " + Name + " " + StringRef(Meaning).rtrim().str() + "\n";
    Meaning = copies(Name + " ", 10);
    Result.insert(0, copies(Name + " ", Count % 10));
  }
  return " " + Result;
}

std::string CExprPrinter::nest(StringRef Wrapper, StringRef Innermost,
                               uint64_t Count) {
  auto [Before, After] = Wrapper.split(HoleMark);
  std::string Text = copies(Before, Count) + Innermost.str();
  return StringRef(Text + copies(After, Count)).trim().str();
}

std::string CExprPrinter::printRepeat(const Expr *E) {
  Binding Outer = HoleBinding, Binds = bindingOf(E, Outer);
  std::string Innermost = print(E->Operands[0], Binds);
  HoleBinding = Binds;
  std::string Wrapper = printBare(E->Operands[1]);
  HoleBinding = Outer;
  return nest(Wrapper, Innermost, E->Value);
}

std::string CExprPrinter::printBare(const Expr *E) {
  ArrayRef<Expr *> Operands = E->Operands;
  std::string Text;
  switch (E->Kind) {
  case ExprKind::Constant:
    return constantText(E->Ty, E->Value);
  case ExprKind::String:
    return '"' + E->Text + '"';
  case ExprKind::Variable:
    return E->Var->Name;
  case ExprKind::Member:
    return printMember(E);
  case ExprKind::Index:
    Text = print(Operands[0], Binding::Postfix);
    return Text + "[" + print(Operands[1]) + "]";
  case ExprKind::Deref:
    return "*" + print(Operands[0], Binding::Prefix);
  case ExprKind::AddressOf:
    return "&" + print(Operands[0], Binding::Prefix);
  case ExprKind::LabelAddress:
    return "&&" + labelName(E->Value);
  case ExprKind::FunctionAddress:
    return E->Callee->Name;
  case ExprKind::Cast:
    if (E->Implicit)
      return printBare(Operands[0]);
    return "(" + declarationOf(E->Ty) + ")" +
           print(Operands[0], Binding::Prefix);
  case ExprKind::Biased:
    return formatv("({{ unsigned long u = (unsigned long){0} - {1}; "
                   "asm(\"\" : \"+r\"(u)); ({2})(u + {1}); })",
                   print(Operands[0], Binding::Prefix), int64_t(E->Value),
                   declarationOf(E->Ty));
  case ExprKind::Unary:
    return printUnary(E);
  case ExprKind::Binary:
    return printBinary(E);
  case ExprKind::Conditional:
    Text = print(Operands[0], Binding::LogicalOr) + " ? ";
    Text += print(Operands[1], Binding::Conditional) + " : ";
    return Text + print(Operands[2], Binding::Conditional);
  case ExprKind::Assign:
    return printAssign(E);
  case ExprKind::Call:
    if (E->Callee)
      return E->Callee->Name + "(" + printList(Operands) + ")";
    Text = print(Operands.back(), Binding::Postfix);
    return Text + "(" + printList(Operands.drop_back()) + ")";
  case ExprKind::Copy:
  case ExprKind::Fill:
    Text =
        "__builtin_" + (E->Kind == ExprKind::Copy ? E->Text : "memset") + "(";
    return Text + printList(Operands) + ", " +
           std::to_string(uint64_t(E->Value)) + ")";
  case ExprKind::List:
    return "{" + printList(Operands) + "}";
  case ExprKind::FieldInfo:
  case ExprKind::TypeInfo:
  case ExprKind::TypeId:
  case ExprKind::EnumInfo:
    return printQuery(E);
  case ExprKind::FieldRead:
    return printFieldRead(E);
  case ExprKind::Atomic:
  case ExprKind::Overflow:
  case ExprKind::Wrapper:
    return printSpelled(E);
  case ExprKind::Repeat:
    return printRepeat(E);
  case ExprKind::Hole:
    return std::string(1, HoleMark);
  }
  llvm_unreachable("unknown expression");
}

} // namespace bpfhunt
