// The constructs that an Author can write, by the file that writes them.
//
// Expressions have no side effects, so their order of evaluation does not
// matter. What has one stands alone in a statement: see writeUseOf().

#ifndef BPFHUNT_GENERATORS_PROGRAMS_PARTS_PARTS_H
#define BPFHUNT_GENERATORS_PROGRAMS_PARTS_PARTS_H

#include "generators/programs/Author.h"

namespace bpfhunt {

// Constants.cpp

/// Any number, but mostly one on the edge of a type or an encoding, or next to
/// one of the program's. It takes one choice, and a lower one is nearer zero.
int64_t chooseNumber(Author &A);
/// A constant that \p T can hold.
Expr *writeConstant(Author &A, const Type *T);
/// Appends calls of \p F to the case.
void writeInputs(Author &A, const Function &F);

// Declarations.cpp

/// The largest aggregate that is copied, passed or put on the stack.
constexpr uint64_t MaxSmallObject = 64;

/// At most 64 bits wide, and not _Bool.
const Type *chooseInteger(Author &A);
/// A record of at most \p MaxSize bytes, or else \p Otherwise.
const Type *chooseRecord(Author &A, uint64_t MaxSize, const Type *Otherwise);
void declareRecordsAndGlobals(Author &A);
void declareParametersAndLocals(Author &A);
/// A local that is not in scope, so that only its maker uses it.
Variable *addLocal(Author &A, const Type *T, Expr *Initial);
/// A global of type \p T that is not in scope.
Variable *spareGlobal(Author &A, const Type *T);

// Places.cpp

/// What a place is needed for.
struct Needs {
  /// Whether its type will do; by default any integer type does.
  function_ref<bool(const Type *)> Accepts = nullptr;
  /// The type of a spare global, if nothing in scope will do; int by default.
  const Type *Fallback = nullptr;
  bool Writable = false;
  /// No bitfield, and no member of a packed struct or of a union.
  bool Aligned = false;
  /// Aligned, and neither const, volatile nor in an arena.
  bool Addressable = false;
  /// No side effect can change which place it is.
  bool Fixed = false;
  /// Its address is a constant.
  bool Static = false;

  bool accepts(const Type *T) const {
    return Accepts ? Accepts(T) : T->isIntegral();
  }
};

Expr *writePlace(Author &A, const Needs &For = {});
/// The address of an object of type \p T.
Expr *writeAddress(Author &A, const Type *T, bool Static = false);
/// A place that holds a record of type \p T.
Expr *writeRecord(Author &A, const Type *T, Needs For = {});
/// An integer that \p Place is, holds or points to.
Expr *integerIn(Author &A, Expr *Place);
/// The variable from which a place is reached.
Variable *rootOf(const Expr *Place);
/// Likely makes the function's result depend on the final value of \p Place.
void observe(Author &A, Expr *Place, unsigned Percent = 90);

// Expressions.cpp

/// An integer expression of at most \p Height levels of operators.
Expr *writeExpression(Author &A, unsigned Height = 2);
Expr *writeCondition(Author &A);
/// The lesser or greater of an operand and \p Limit, or of two operands.
Expr *writeMinMax(Author &A, Expr *Limit = nullptr);
/// \p E, cast down if it is wider than BPF can multiply, divide or pass.
Expr *atMost64Bits(Author &A, Expr *E);
/// A right operand with which BPF can apply \p Operator to \p Left.
Expr *writeRightOperand(Author &A, Op Operator, const Expr *Left,
                        unsigned Height);

// Idioms.cpp

Expr *writeIdiom(Author &A);

// Statements.cpp

Stmt *writeStatement(Author &A);
/// A branch, a loop, a switch or a jump, at the top of a function.
Stmt *writeControlFlow(Author &A);
/// The body of a function.
Block writeStatements(Author &A);
/// The body of a statement.
Block writeInnerBlock(Author &A);
Stmt *writeAssignment(Author &A);
Stmt *writeReturn(Author &A);
/// Drops, stores, tests or returns the value of \p Effect.
Stmt *writeUseOf(Author &A, Expr *Effect);

// Loops.cpp, Switches.cpp

Stmt *writeCountedLoop(Author &A);
Stmt *writeWhileLoop(Author &A);
Stmt *writeLoopExit(Author &A);
Stmt *writeSwitch(Author &A);

// LibraryIdioms.cpp

Stmt *writeLibraryIdiom(Author &A);

// Jumps.cpp

void declareLabels(Author &A);
unsigned chooseLabel(Author &A);
Stmt *writeLabel(Author &A);
Stmt *writeJump(Author &A);
Stmt *writeConditionalJump(Author &A);
Stmt *writeLabelValue(Author &A);
/// The body of a function, as blocks that jump to each other.
Block writeLabelledBlocks(Author &A);

// Calls.cpp

Function *declareExtern(Author &A, const Type *Result,
                        ArrayRef<const Type *> Parameters);
Stmt *writeLocalCall(Author &A);
Stmt *writeExternCall(Author &A);
Stmt *writeStop(Author &A);

// MemoryOperations.cpp

Stmt *writeRecordCopy(Author &A);
Stmt *writeMemoryBuiltin(Author &A);
Stmt *writeLongCopy(Author &A);
Stmt *writePointerLoop(Author &A);
Stmt *writePointerAssignment(Author &A);
Stmt *writeOverflowCheck(Author &A);
Stmt *writeLargeFrame(Author &A);

// Atomics.cpp

Stmt *writeAtomicUpdate(Author &A);
Stmt *writeAtomicAccess(Author &A);

// InlineAsm.cpp

Stmt *writeMemoryBarrier(Author &A);
Stmt *writeValueBarrier(Author &A);
Stmt *writeAsmInstruction(Author &A);

// AsmJumps.cpp

Stmt *writeAsmGoto(Author &A);
Stmt *writeMayGoto(Author &A);
Stmt *writeFarBranch(Author &A);

// Functions.cpp

void writeFunction(Author &A);

} // namespace bpfhunt

#endif
