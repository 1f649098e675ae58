// Prints one function of a program as IR. Scalars whose address is not taken
// live in registers, so the code needs no optimizer to be in SSA form, and it
// reaches the backend in shapes that the optimizer would not leave.

#ifndef BPFHUNT_GENERATORS_PRINTERS_IRFUNCTIONPRINTER_H
#define BPFHUNT_GENERATORS_PRINTERS_IRFUNCTIONPRINTER_H

#include "generators/model/Flow.h"
#include "generators/printers/IRBlocks.h"
#include "generators/printers/IRGlobalPrinter.h"

namespace bpfhunt {

class IRFunctionPrinter {
public:
  IRFunctionPrinter(const Function &F, IRGlobalPrinter &Globals)
      : F(F), Globals(Globals), Module(Globals.Module), Body(Module),
        Blocks(Body), Graph(flowOf(F)) {}

  /// \p Ty is the type of the function.
  void print(const Type *Ty);

private:
  /// Where a value is kept.
  struct Home {
    std::optional<unsigned> Register;
    IRValue Address;
    uint64_t Align = 1;
    bool Volatile = false;
    const Member *Bitfield = nullptr;
  };

  // IRFunctionPrinter.cpp: variables and control flow.
  void survey();
  void placeVariables();
  unsigned pastJumps(unsigned Number) const;
  std::vector<unsigned> successors(const Step &S) const;
  std::string labelOf(unsigned Number) const;
  void printGraph();
  void printStep(const Step &S);
  const Expr *switchedValue(const Step &S);
  void printTerminator(const Step &S);
  void printDeadCode();
  void noteParameter();

  // IRMemoryPrinter.cpp
  Home locate(const Expr *Place);
  /// \p Step is the place that is located, if there is one.
  Home inside(Home Whole, uint64_t Offset, const Type *Part,
              const Expr *Step = nullptr);
  Home memberOf(const Home &Record, const Member &M,
                const Expr *Step = nullptr);
  /// The type as which \p V is loaded and stored.
  std::string movedAs(const IRValue &V, const Home &At);
  IRValue load(const Home &From, const Type *T);
  void store(const Home &To, const Type *T, IRValue V);
  void initialize(const Home &At, const Type *T, const Expr *Initial);
  void copy(const IRValue &To, const IRValue &From, uint64_t Bytes,
            StringRef Routine = "memmove");
  void fill(const IRValue &To, const IRValue &Byte, uint64_t Bytes);
  IRValue assign(const Expr *E);
  IRValue atomic(const Expr *E);

  // IRAccessPrinter.cpp: the intrinsics of CO-RE.
  std::string storageType(const Type *T) const;
  std::string accessMetadata(const Type *T);
  IRValue preserve(const Expr *Step, const IRValue &Whole);
  IRValue query(const Expr *E);

  // IRExprPrinter.cpp
  static StringRef opcodeOf(Op Operator, bool Signed);
  IRValue value(const Expr *E);
  IRValue lowBits(const Expr *E, unsigned Bits);
  IRValue condition(const Expr *E);
  IRValue convert(const IRValue &V, const Type *From, const Type *To);
  IRValue biased(const Expr *E);
  IRValue offset(const Expr *E);
  IRValue inLanes(StringRef Opcode, const IRValue &Left, const IRValue &Right);
  IRValue unary(const Expr *E);
  IRValue arithmetic(Op Operator, const Type *T, IRValue Left, IRValue Right);
  IRValue choose(const IRValue &If, bool Speculate,
                 function_ref<IRValue(bool Then)> Arm);
  bool isSpeculable(const Expr *E) const;
  IRValue overflow(const Expr *E);
  IRValue call(const Expr *E);
  /// The type of a parameter or a result, with its attributes.
  std::string passedType(const Type *T, bool IsResult);

  const Function &F;
  IRGlobalPrinter &Globals;
  IRModule &Module;
  IRBody Body;
  IRBlocks Blocks;
  Flow Graph;
  DebugInfoPrinter::Subprogram Debug;
  std::set<const Variable *> AddressTaken;
  std::set<unsigned> LabelsTaken;
  std::vector<const Variable *> Counters;
  std::map<const Variable *, Home> Homes;
  /// The stack pointer, if it is saved at the start and restored at each
  /// return.
  std::optional<IRValue> SavedStack;
  unsigned Line = 0;
  unsigned Widenings = 0;
};

} // namespace bpfhunt

#endif
