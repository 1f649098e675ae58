// One instruction or datum of assembly, with its place and its values, and the
// bytes that it stands for.

#ifndef BPFHUNT_HARNESS_MACHINES_ASSEMBLER_STATEMENT_H
#define BPFHUNT_HARNESS_MACHINES_ASSEMBLER_STATEMENT_H

#include "harness/machines/assembler/Expression.h"
#include "harness/machines/assembler/Forms.h"

namespace bpfhunt::assembly {

struct Operand {
  /// An assembler takes another path for each of these.
  enum class Sort { Number, Expression, LateConstant, Address };

  const Field *Into;
  Tokens Written;
  Value Is;
  Sort Kind = Sort::Number;
};

/// "a late constant".
StringRef nameOf(Operand::Sort Kind);

struct Statement {
  unsigned Line = 0;
  StringRef Text;
  Value Place;
  uint64_t Size = 0;

  /// Null for data.
  const Form *Shape = nullptr;
  std::optional<uint8_t> Dst, Src;
  /// Whether it names two registers where the encoding has one.
  bool SplitsRegister = false;
  /// A datum has one, and a string or a fill has none.
  SmallVector<Operand, 2> Operands;
  /// The bytes of a string or a fill.
  std::string Bytes;
  /// Whether it aligns what follows, with no value given to fill with.
  bool IsPadding = false;
  /// Whether the source asks for zeros there. Some releases take that for
  /// no-ops.
  bool NamesFill = false;

  /// The first operand that its field cannot hold, if any.
  const Operand *misfit() const;
  bool needsDiagnostic() const { return SplitsRegister || misfit(); }
};

/// Reads \p Words as an instruction, without the values of its operands.
std::optional<Statement> matchInstruction(Tokens Words);

/// What \p S assembles to, if the object relocates it against \p Symbol or
/// against nothing. Nothing if no bytes are right then.
std::optional<std::string>
encode(const Statement &S, std::optional<Value> Symbol, bool LittleEndian);

} // namespace bpfhunt::assembly

#endif
