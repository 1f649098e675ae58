// The text of a module of LLVM IR, in the dialect that a toolchain reads.
//
// Every pointer value has one type per address space: `ptr`, or `i8*` before
// opaque pointers. It is cast where an instruction wants a typed one.

#ifndef BPFHUNT_GENERATORS_PRINTERS_IRMODULE_H
#define BPFHUNT_GENERATORS_PRINTERS_IRMODULE_H

#include "generators/printers/DebugInfoPrinter.h"

#include <map>

namespace bpfhunt {

struct IRValue {
  std::string Ty;
  std::string Text;

  /// As an operand: `i32 %1`.
  std::string typed() const { return Ty + " " + Text; }
  /// Of an integer.
  unsigned width() const { return std::stoi(Ty.substr(1)); }
  bool isPointer() const { return Ty.starts_with("ptr") || Ty.ends_with("*"); }
};

std::string integerType(unsigned Bits);
std::string arrayType(uint64_t Count, StringRef Element);
/// The low \p Bits of \p Value.
IRValue integerConstant(unsigned Bits, unsigned __int128 Value);
/// The constant address that lies \p Bytes past the constant \p Address.
IRValue displacedConstant(IRValue Address, uint64_t Bytes);
/// `@name`, quoted if need be.
std::string globalName(StringRef Name);
std::string localName(StringRef Name);

class IRModule {
public:
  IRModule(Swarm &Style, bool OpaquePointers)
      : Style(Style), Debug(Style), OpaquePointers(OpaquePointers) {}

  std::string pointerType(StringRef Pointee = "i8", unsigned Space = 0) const;
  /// The type of a value of \p T. What has no size or is no scalar is an `i64`.
  std::string valueType(const Type *T) const;
  /// The address of a global whose value has type \p Ty.
  IRValue addressOf(StringRef Name, StringRef Ty, unsigned Space = 0) const;

  /// Declares a function or an intrinsic once, and gives its name.
  std::string declare(std::string Name, StringRef Result,
                      ArrayRef<std::string> Parameters);
  /// Defines a constant that holds \p Text, and gives its address.
  IRValue string(StringRef Text);
  /// A number that it has not given before.
  unsigned serial() { return Serials++; }
  void add(const Twine &Definition) { Definitions += Definition.str() + "\n"; }
  /// The optimizer needs to be told the target; llc does not.
  void setTarget(bool BigEndian);
  std::string text();

  Swarm &Style;
  DebugInfoPrinter Debug;

private:
  const bool OpaquePointers;
  unsigned Serials = 0;
  std::string Target;
  std::string Definitions;
  /// The name of each intrinsic, by its base name and type.
  std::map<std::string, std::string> Intrinsics;
  std::string Declarations;
};

/// The instructions of one function.
class IRBody {
public:
  explicit IRBody(IRModule &Module) : Module(Module) {}

  /// An instruction without a result.
  void perform(const Twine &Instruction);
  IRValue compute(std::string Ty, const Twine &Instruction);
  /// \p Suffix follows the call, as metadata does.
  IRValue callDeclared(std::string Name, std::string Result,
                       ArrayRef<IRValue> Arguments, StringRef Suffix = "");
  IRValue binary(StringRef Opcode, const IRValue &Left, const IRValue &Right);
  IRValue compare(StringRef Predicate, const IRValue &Left,
                  const IRValue &Right);
  /// Whether an integer or a pointer is not zero, as an `i1`.
  IRValue isNonzero(const IRValue &V);
  IRValue select(const IRValue &If, const IRValue &Then, const IRValue &Else);
  /// Between integers and pointers of any size and space.
  IRValue convert(const IRValue &V, const std::string &Ty, bool Signed = false);

  /// \p Pointer as an instruction wants it that reads a \p Pointee.
  IRValue pointing(const IRValue &Pointer, StringRef Pointee);
  IRValue displace(const IRValue &Pointer, const IRValue &Bytes,
                   bool IsInBounds = false);
  IRValue allocate(uint64_t Size, uint64_t Align);
  IRValue load(std::string Ty, const IRValue &Pointer, uint64_t Align,
               bool Volatile = false);
  void store(const IRValue &V, const IRValue &Pointer, uint64_t Align,
             bool Volatile = false);

  /// Says that a variable of the debug info now has the value \p V.
  void describe(const IRValue &V, StringRef Variable);

  std::string newLabel() { return "b" + std::to_string(Labels++); }
  void startBlock(StringRef Label) { Text += Label.str() + ":\n"; }

  IRModule &Module;
  std::string Text;
  /// The debug location of what comes next, such as `!7`; or empty.
  std::string Location;

private:
  unsigned Values = 0;
  unsigned Labels = 0;
};

} // namespace bpfhunt

#endif
