// The text of inline assembly, as far as it is plain BPF instructions.

#ifndef BPFHUNT_HARNESS_MACHINES_REFERENCE_ASSEMBLY_H
#define BPFHUNT_HARNESS_MACHINES_REFERENCE_ASSEMBLY_H

#include "harness/machines/reference/Translator.h"

namespace bpfhunt::ref {

/// A register of the machine, or one that the compiler chooses for an operand.
struct AsmRegister {
  Slot Holder = 0;
  bool MayWrite = false;
  /// Whether it is an output that may share its register with an input.
  bool MayOverlapInput = false;
  /// Whether it is an input and no output.
  bool IsOnlyInput = false;
  /// Whether it holds the address of a memory operand.
  bool IsMemoryOperand = false;
};

struct AsmStatement {
  /// Operand N is written as the register FirstOperand + N if it is one, as its
  /// value if that is a number, and otherwise as @N.
  std::string Text;
  static constexpr unsigned FirstOperand = 16;
  std::map<uint64_t, AsmRegister> Registers;
  /// The operands that are addresses, or constants only once inlined; and those
  /// that are labels.
  std::map<uint64_t, Slot> Symbols;
  std::map<uint64_t, uint32_t> Labels;
  bool ClobbersMemory = false;
};

/// Writes the operations that do what \p Statement does; false if it has more
/// than plain instructions.
bool lowerAssembly(const AsmStatement &Statement, FunctionTranslator &To);

} // namespace bpfhunt::ref

#endif
