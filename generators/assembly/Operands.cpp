#include "generators/assembly/Operands.h"

#include "llvm/ADT/StringExtras.h"

namespace bpfhunt {

using assembly::Field;

constexpr unsigned MaxLabels = 4;
/// An error ends the case, so few operands earn one.
constexpr unsigned MisfitPercent = 12;

int64_t OperandWriter::chooseNumber(const Field &Into) {
  auto Least = uint64_t(Into.least()), Most = uint64_t(Into.most());
  if (Into.Bits < 64 && Features.chance("past-limits", MisfitPercent)) {
    uint64_t Beyond = Source.magnitude(1, uint64_t(1) << 40);
    return int64_t(Source.chance(40) ? Least - Beyond : Most + Beyond);
  }
  if (Features.chance("limits", 50)) {
    uint64_t Inside = Source.below(2), SignBit = uint64_t(1) << (Into.Bits - 1);
    return int64_t(
        Source.pick({Most - Inside, Least + Inside, SignBit - 1, SignBit / 2}));
  }
  uint64_t Number = Source.chance(25)
                        ? Source.bits() & Most
                        : Source.magnitude(0, std::min<uint64_t>(Most, 300));
  return Source.chance(Into.TakesSigned ? 30 : 0) ? ~int64_t(Number / 2)
                                                  : int64_t(Number);
}

std::string OperandWriter::spellNumber(int64_t Number) {
  constexpr std::pair<StringRef, unsigned> Bases[] = {
      {"", 10}, {"0x", 16}, {"0", 8}, {"0b", 2}};
  auto [Prefix, Radix] = Bases[Features.choose(
      {{"", 6}, {"", 4}, {"other-bases", 2}, {"other-bases", 2}})];
  llvm::APInt Size = llvm::APInt(64, Number, /*isSigned=*/true).abs();
  return (Number < 0 ? "-" : "") + Prefix.str() +
         llvm::toString(Size, Radix, /*Signed=*/false, false, false);
}

/// Each operator binds more tightly than the sum that makes up the rest.
std::string OperandWriter::writeExpression(int64_t Number) {
  uint64_t A = Source.between(1, 1000), B = Source.between(1, 9);
  const std::pair<StringRef, uint64_t> Terms[] = {
      {"+", A + B}, {"-", A - B}, {"*", A * B}, {"/", A / B},   {"%", A % B},
      {"&", A & B}, {"|", A | B}, {"^", A ^ B}, {"<<", A << B}, {">>", A >> B}};
  auto [Operator, Term] = Source.pick(Terms);
  std::string Rest = spellNumber(int64_t(Number - Term));
  return formatv(Source.chance(30) ? "{0} + ({1} {2} {3})"
                                   : "{0} + {1} {2} {3}",
                 Rest, A, Operator, B);
}

std::string OperandWriter::defineConstant(int64_t Number, std::string &Where) {
  std::string Name = "K" + std::to_string(Constants++);
  StringRef Directive = Source.pick({".set", ".equ"});
  Where += formatv("{0} {1}, {2}\n", Directive, Name, spellNumber(Number));
  return Name;
}

static std::string nameOfLabel(unsigned Number) {
  // Every other one stays out of the symbol table.
  return (Number % 2 ? ".Lb" : "b") + std::to_string(Number);
}

std::string OperandWriter::nameLabel() {
  return nameOfLabel(*Named.insert(Source.below(MaxLabels)).first);
}

std::string OperandWriter::placeLabel() {
  if (Features.chance("numbered-labels", 40)) {
    HasNumberedLabel = true;
    return "1:\n";
  }
  unsigned Number = Source.below(MaxLabels);
  return Placed.insert(Number).second ? nameOfLabel(Number) + ":\n" : "";
}

std::string OperandWriter::writeAddress(bool IsCalled) {
  enum { Label, Extern, Local, Global };
  size_t Kind = Source.below(4);
  std::string Name =
      Kind == Label    ? nameLabel()
      : Kind == Extern ? "ext"
                       : formatv("{0}_{1}", Kind == Local ? "local" : "global",
                                 IsCalled ? "code" : "data")
                             .str();
  if (Kind >= Local)
    Elsewhere.insert(formatv(
        "{0}\n{1}{2}: {3}\n",
        IsCalled ? ".section other, \"ax\", @progbits\nexit" : ".data\n.quad 1",
        Kind == Global ? ".globl " + Name + "\n" : "", Name,
        IsCalled ? "exit" : ".quad 2"));
  if (IsCalled || !Features.chance("addends", 50))
    return Name;
  return formatv("{0} + {1}", Name, Source.magnitude(1, INT16_MAX));
}

std::string OperandWriter::writeTarget(const Field &Into) {
  if (Into.What == Field::Role::Callee && Features.chance("addresses", 70))
    return writeAddress(/*IsCalled=*/true);
  if (Features.chance("numbered-labels", 40)) {
    if (HasNumberedLabel && Source.chance(50))
      return "1b";
    Tail.insert(0, StringRef(Tail).starts_with("1:") ? "" : "1:\n");
    return "1f";
  }
  return nameLabel();
}

std::string OperandWriter::write(const Field &Into) {
  Choices::Scope Whole(Source, "operand");
  enum { Number, Expression, Early, Late, Difference, Target, Address };
  // LLVM's grammar has no symbol after the sign of an offset.
  bool IsOffset = Into.What == Field::Role::MemoryOffset;
  unsigned Symbolic = !IsOffset, Plain = Symbolic && !Into.isRelative();
  size_t Sort =
      Features.choose({{"", 10},
                       {"expressions", 5},
                       {"early-constants", 4 * Symbolic},
                       {"late-constants", 3 * Symbolic},
                       {"label-differences", 3 * Plain},
                       {"labels", Into.isRelative() ? 25u : 0},
                       {Into.takesAddress() ? "addresses" : "past-limits",
                        Plain * (Into.takesAddress() ? 12 : 1)}});
  if (Sort == Target)
    return writeTarget(Into);
  if (Sort == Address)
    return writeAddress(/*IsCalled=*/false);
  if (Sort == Difference) {
    std::string Later = nameLabel();
    return Later + " - " + nameLabel();
  }
  int64_t Chosen = chooseNumber(Into);
  if (Sort >= Early)
    return defineConstant(Chosen, Sort == Early ? Head : Tail);
  std::string Text =
      Sort == Number ? spellNumber(Chosen) : writeExpression(Chosen);
  bool IsSigned =
      IsOffset || (Into.isRelative() && Into.What != Field::Role::Callee);
  if (IsSigned && Text[0] != '-')
    Text.insert(0, "+");
  return IsOffset ? Text.insert(1, " ") : Text;
}

std::string OperandWriter::tail() {
  std::string Labels;
  for (unsigned Number : Named)
    if (!Placed.count(Number))
      Labels += nameOfLabel(Number) + ":\n";
  return Labels + Tail + llvm::join(Elsewhere, "");
}

} // namespace bpfhunt
