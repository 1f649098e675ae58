// What a case asks of the backend, read from its IR before any pass has run.
// It is the one source of prototypes and constructs, and the reference where
// DWARF is blind: externs and CO-RE accesses.

#ifndef BPFHUNT_HARNESS_READERS_IR_PROGRAM_H
#define BPFHUNT_HARNESS_READERS_IR_PROGRAM_H

#include "harness/case/Prototype.h"
#include "harness/readers/btf/Btf.h"
#include "harness/readers/dwarf/DebugInfo.h"
#include "harness/readers/ir/Constructs.h"
#include "harness/readers/ir/Dialect.h"
#include "llvm/ADT/StringSet.h"

#include <deque>

namespace bpfhunt::ir {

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
  /// Whether what it arrives at is _Atomic, or an array of that.
  bool IsAtomic = false;
  /// Whether it arrives at a member that holds no data.
  bool IsEmpty = false;
};

/// Something that may become a relocation.
struct Request {
  btf::CoreKind Kind = btf::CoreKind::FieldOffset;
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
  /// Its own, without those of its callees.
  Constructs Uses;
  bool IsNaked = false;
  bool IsExported = false;
  bool HasDebugInfo = false;
};

struct ParsedModule;

struct Program {
  /// Declarations here have a LinkageName and no place.
  debug::DebugInfo Info;
  /// Those of functions and of helpers.
  Prototypes Types;
  /// The symbols that the source leaves to others to define, and intrinsics.
  llvm::StringSet<> Externs, Intrinsics;
  /// Those of the whole module.
  Constructs Uses;
  /// Whether it has full debug info or line tables.
  bool HasCompileUnit = false;
  bool NamesTarget = false;
  /// Whether the optimizer has put placeholders where CO-RE intrinsics were.
  bool HasLoweredAccesses = false;
  DialectLosses Lost;

  /// Externs without debug info, although what uses them has some.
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
  std::shared_ptr<ParsedModule> Parsed;

  const Function *find(StringRef Symbol) const;
  /// The function \p Symbol and all that may be inlined into it. That is any
  /// function, if the optimizer made this one.
  std::vector<const Function *> inlinedInto(StringRef Symbol) const;
  /// The constructs of those. One that could not be read may have any.
  Constructs constructsIn(StringRef Symbol) const;
  /// Whether it declares the intrinsic \p Name, with any suffix of types.
  bool hasIntrinsic(StringRef Name) const;
  /// Whether code with the constructs \p Within needs a routine of that name
  /// from the compiler's runtime or the C library.
  bool asksForLibraryCall(StringRef Name, const Constructs &Within) const;
};

/// Reads IR of any release, as far as adaptDialect() gets it; null if that is
/// not at all. \p FromClang says that clang's front end wrote it.
std::unique_ptr<Program> readProgram(StringRef Text, bool FromClang);

} // namespace bpfhunt::ir

#endif
