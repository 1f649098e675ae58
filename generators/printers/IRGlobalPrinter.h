// Prints the variables of a program that are not on the stack, and gives the
// addresses of what has a name in the module.

#ifndef BPFHUNT_GENERATORS_PRINTERS_IRGLOBALPRINTER_H
#define BPFHUNT_GENERATORS_PRINTERS_IRGLOBALPRINTER_H

#include "generators/model/Program.h"
#include "generators/printers/IRModule.h"

namespace bpfhunt {

class IRGlobalPrinter {
public:
  IRGlobalPrinter(IRModule &Module, bool BigEndian, bool DebugInfo)
      : Module(Module), BigEndian(BigEndian), DebugInfo(DebugInfo) {}

  /// For a static local, \p Owner is its function and \p Scope the node of
  /// that.
  void define(const Variable &V, const Function *Owner = nullptr,
              StringRef Scope = "");
  /// \p Ty is the type of what both name.
  void defineAlias(const Declaration &S, StringRef Ty);

  /// Of a variable that has been defined.
  IRValue addressOf(const Variable &V) const { return Addresses.at(&V); }
  IRValue addressOf(const Function &F) const;
  IRValue addressOfLabel(const Function &F, unsigned Label) const;

  /// The type of a value in a register, where _Bool is an `i1`.
  std::string registerType(const Type *T) const;
  std::string functionType(const Function &F) const;
  /// The keyword and a space, or nothing.
  static StringRef linkageOf(const Declaration &S);
  bool isDescribed(const Declaration &S) const {
    return DebugInfo && !S.has("nodebug");
  }

  IRModule &Module;
  const bool BigEndian;

private:
  IRValue bytes(const Type *T, const Expr *Initial) const;
  IRValue constant(const Type *T, const Expr *Initial, const Function *Owner);
  IRValue pointer(const Expr *E, const Function *Owner);
  IRValue record(const Type *T, const Expr *Initial, const Function *Owner);
  void encode(const Type *T, uint64_t BitOffset, unsigned Width,
              const Expr *Initial, std::string &Bytes) const;

  const bool DebugInfo;
  std::map<const Variable *, IRValue> Addresses;
};

} // namespace bpfhunt

#endif
