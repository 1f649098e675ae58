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

  /// \p Owner is the function of a static local.
  void define(const Variable &V, const Function *Owner = nullptr);

  /// Of a variable that has been defined.
  IRValue addressOf(const Variable &V) const { return Addresses.at(&V); }
  IRValue addressOf(const Function &F) const;
  IRValue addressOfLabel(const Function &F, unsigned Label) const;

  /// The type of a value in a register, where _Bool is an `i1`.
  std::string registerType(const Type *T) const;

  IRModule &Module;
  const bool BigEndian;
  const bool DebugInfo;

private:
  std::string functionType(const Function &F) const;
  IRValue constant(const Type *T, const Expr *Initial, const Function *Owner);
  IRValue pointer(const Expr *E, const Function *Owner);
  IRValue record(const Type *T, const Expr *Initial, const Function *Owner);
  void encode(const Type *T, uint64_t BitOffset, unsigned Width,
              const Expr *Initial, std::string &Bytes) const;

  std::map<const Variable *, IRValue> Addresses;
};

} // namespace bpfhunt

#endif
