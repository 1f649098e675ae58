// What a case asks of the backend, read from its IR before any pass has run.
// It is the reference where DWARF is blind: externs and CO-RE accesses.

#ifndef BPFHUNT_HARNESS_FRONTEND_FRONTEND_H
#define BPFHUNT_HARNESS_FRONTEND_FRONTEND_H

#include "harness/btf/Btf.h"
#include "harness/dwarf/DebugInfo.h"
#include "harness/toolchain/Compiler.h"

#include <deque>

namespace bpfhunt::frontend {

/// One call of llvm.preserve.{array,struct,union}.access.index.
struct Step {
  bool IsMember = false;
  /// The record, array or pointer that it goes into, without modifiers.
  debug::TypeId Into = 0;
  /// What it arrives at, without modifiers. For a row of an array, the type of
  /// the row's innermost elements.
  debug::TypeId Result = 0;
  uint32_t Index = 0;
  /// How far it moves the pointer; for a bitfield, to its first byte.
  uint64_t Bytes = 0;
  /// The step whose result it takes.
  std::optional<uint32_t> Parent;
  /// Whether it takes that result as it is, with no cast between them.
  bool Continues = false;
};

/// Something that may become a relocation.
struct Request {
  btf::CoreKind Is = btf::CoreKind::FieldOffset;
  /// For a field, the last step of its chain.
  uint32_t LastStep = 0;
  /// For the other kinds, the type in question.
  debug::TypeId Type = 0;
  StringRef Enumerator;
  /// For a bitfield that is loaded or stored directly, how far its storage unit
  /// starts before its first byte.
  std::optional<uint64_t> UnitBefore;
};

struct Function {
  StringRef Name;
  std::vector<Request> Requests;
  /// Indices into Program::Functions.
  std::vector<uint32_t> Callees;
  bool AddressTaken = false;
  /// False if one of its requests could not be understood.
  bool Understood = true;
};

struct Program {
  /// Declarations here have a LinkageName and no place.
  debug::DebugInfo Info;
  /// External functions and variables that have no debug info.
  std::vector<StringRef> Undescribed;
  /// The extern functions of Info whose parameters the IR gives only types.
  std::vector<uint32_t> WithoutParameters;
  /// What the tags of those parameters point into.
  std::deque<std::string> Dumps;
  std::vector<Step> Steps;
  /// Those that are defined.
  std::vector<Function> Functions;
  /// Equal for two programs that differ only in what CO-RE relocates.
  uint64_t CodeHash = 0;
};

/// Whether \p Word may occur in the program, its headers included.
bool mayMention(const Case &C, StringRef Word);

/// Compiles \p C if it is C. Null where there is no IR that LLVM's parser can
/// read. An error is a broken environment or an interrupt.
Expected<std::unique_ptr<Program>> readProgram(const Case &C,
                                               Compiler &Compile);

} // namespace bpfhunt::frontend

#endif
