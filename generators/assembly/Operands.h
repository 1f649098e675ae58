// Writes the operands of instructions and data, and keeps the definitions of
// the symbols that they name.

#ifndef BPFHUNT_GENERATORS_ASSEMBLY_OPERANDS_H
#define BPFHUNT_GENERATORS_ASSEMBLY_OPERANDS_H

#include "generators/choices/Swarm.h"
#include "harness/machines/assembler/Forms.h"

#include <set>

namespace bpfhunt {

class OperandWriter {
public:
  OperandWriter(Choices &Source, Swarm &Features)
      : Source(Source), Features(Features) {}

  std::string write(const assembly::Field &Into);
  /// Defines a label of the code that is not yet defined; empty if none is
  /// left.
  std::string placeLabel();

  /// What goes before all statements, and after those of the code.
  std::string head() const { return Head; }
  std::string tail();

private:
  int64_t chooseNumber(const assembly::Field &Into);
  std::string spellNumber(int64_t Number);
  std::string writeExpression(int64_t Number);
  std::string defineConstant(int64_t Number, std::string &Where);
  std::string nameLabel();
  std::string writeTarget(const assembly::Field &Into);
  std::string writeAddress(bool IsCalled);

  Choices &Source;
  Swarm &Features;
  std::string Head, Tail;
  /// The definitions of the symbols in other sections.
  std::set<std::string> Elsewhere;
  std::set<unsigned> Named, Placed;
  unsigned Constants = 0;
  bool HasNumberedLabel = false;
};

} // namespace bpfhunt

#endif
