// Every instruction of BPF, with its spelling in LLVM's syntax and its encoding
// by RFC 9669. The reference assembler reads by this table, and the family
// `asm` writes by it.

#ifndef BPFHUNT_HARNESS_MACHINES_ASSEMBLER_FORMS_H
#define BPFHUNT_HARNESS_MACHINES_ASSEMBLER_FORMS_H

#include "harness/readers/object/Instruction.h"
#include "harness/toolchain/Capabilities.h"

namespace bpfhunt::assembly {

/// A place for a value, in an instruction or in data.
struct Field {
  enum class Role {
    Immediate,
    WideImmediate,
    MemoryOffset,
    Branch,
    LongBranch,
    Callee,
    ToSpace,
    FromSpace,
    LoadKind,
    Datum
  } What;
  /// What stands for it in Form::Syntax. For a datum, its directive.
  StringRef Placeholder;
  /// "a 32-bit immediate".
  StringRef Name;
  unsigned Bits;
  /// An immediate or a datum may be written with a sign or without.
  bool TakesSigned, TakesUnsigned;

  /// Whether an address in it stands for a distance in slots.
  bool isRelative() const {
    return What == Role::Branch || What == Role::LongBranch ||
           What == Role::Callee;
  }
  /// Whether there is a relocation that fills it with an address.
  bool takesAddress() const {
    return isRelative() || What == Role::WideImmediate ||
           (What == Role::Datum && Bits >= 32);
  }
  int64_t least() const;
  int64_t most() const;
  bool holds(int64_t Number) const {
    return Number >= least() && Number <= most();
  }
};

ArrayRef<Field> allFields();
/// Null if \p Placeholder stands for none.
const Field *fieldNamed(StringRef Placeholder);

struct Form {
  /// `$rd`, `$wd`, `$rs` and `$ws` stand for the registers. One that stands
  /// twice has to be the same.
  std::string Syntax;
  /// "a sign-extending move". One defect usually covers a group.
  StringRef Group;
  /// With zero for each operand.
  Instruction Fixed;
  /// What a release needs to know it. Some learnt to read it only later.
  std::optional<Capability> Needs;
  /// The tokens of Syntax.
  std::vector<StringRef> Words;

  /// Syntax, with what \p Spell gives for each placeholder.
  std::string print(function_ref<std::string(StringRef)> Spell) const;
};

ArrayRef<Form> allForms();

/// The first form that gives \p I. Null if it has no meaning, or if a field
/// that it does not use is not zero.
const Form *formOf(const Instruction &I);

} // namespace bpfhunt::assembly

#endif
