// Writes a program that is safe by construction, one statement after the other.
//
// The Writer keeps what is known to hold at the point that it has come to. A
// construct first asks for what it needs, such as an index within bounds or the
// value of a map. That adds the declarations and guards to the program, and the
// facts to the point, for the rest of the block.

#ifndef BPFHUNT_GENERATORS_LOADABLE_WRITER_H
#define BPFHUNT_GENERATORS_LOADABLE_WRITER_H

#include "generators/loadable/KernelTypes.h"
#include "generators/programs/Author.h"

namespace bpfhunt::loadable {

/// A variable that lies within these limits, and that nothing writes again.
struct Bounded {
  Variable *Var;
  uint64_t Low, High;
};

/// Memory that may be indexed by a variable.
struct Buffer {
  /// An array, or a pointer to the first element.
  Expr *Base;
  uint64_t Count;
  bool IsWritable = true;

  const Type *element() const { return Base->Ty->element(); }
  uint64_t bytes() const { return Count * element()->size(); }
};

struct PacketView {
  /// Any point of the packet or beyond it, and the packet's end.
  Variable *Cursor, *End;
};

/// What holds at one point of a function. In each list the latest comes last.
struct Point {
  /// Where the next statement goes.
  Block *Here = nullptr;
  Function *Within = nullptr;
  /// Constants that the function may return.
  ArrayRef<int> Results;
  /// Null in a function that was not given it.
  Variable *Context = nullptr;
  std::optional<PacketView> Packet;

  /// Integers, and arrays of them for constant indices.
  std::vector<Expr *> Readable, Writable;
  /// Those of Writable that an atomic instruction may change.
  std::vector<Expr *> Shared;
  std::vector<Bounded> Bounds;
  std::vector<Buffer> Buffers;
  /// The calls that give back what the function holds, before it returns.
  std::vector<Expr *> Releases;

  bool MayLeaveLoop = false, MayContinue = false;
  /// How often a run may come here, and how many blocks and calls lie around.
  uint64_t Visits = 1;
  unsigned Level = 0, CallDepth = 0;
};

constexpr unsigned MaxLevel = 3;
/// The verifier walks every pass of a loop, on every path.
constexpr uint64_t MaxVisits = 32;

struct MapDefinition {
  Variable *Var;
  const Type *Key, *Value;
  bool IsHash;
  /// Whether Var holds maps, which in turn have these keys and values.
  bool IsOuter;
};

class Writer {
public:
  Writer(Author &A, const Hook &Attached)
      : A(A), Source(A.Source), Features(A.Features), Types(A.Types), B(A.B),
        Attached(Attached) {}

  /// Writes the arithmetic, and owns the program.
  Author &A;
  Choices &Source;
  Swarm &Features;
  TypeTable &Types;
  Builder &B;
  const Hook &Attached;
  Point At;

  // What the whole case shares.
  std::vector<MapDefinition> Maps;
  const Type *Lock = nullptr;
  /// Finished functions that take only integers and the context.
  std::vector<Function *> Callable;
  /// The frames of a chain of calls have 512 bytes in all, spills included.
  uint64_t StackLeft = 192;
  /// The verifier follows a cursor for 64 KiB.
  uint64_t PacketLeft = 32768;
  unsigned StatementsLeft = 12;

  bool may(unsigned Rights) const { return Attached.Rights & Rights; }
  const Type *unsignedType(unsigned Bytes) {
    return Types.integer(Bytes * 8, false);
  }
  const Type *longType() { return Types.integer(64, true); }
  const Type *voidPointer() { return Types.pointerTo(Types.voidType()); }

  /// \p Role, with a number if it has been given before.
  std::string name(StringRef Role);
  Stmt *emit(Stmt *S) { return At.Here->emplace_back(S); }
  void perform(Expr *Effect) { emit(B.perform(Effect)); }
  Variable *declare(StringRef Role, const Type *T, Expr *Initial);
  Variable *addGlobal(StringRef Role, const Type *T);
  /// The one global of that name, which \p MakeType gives its type if it is
  /// new.
  Variable *sharedGlobal(StringRef Role, function_ref<const Type *()> MakeType);
  /// Whether there is room on the stack, which is then taken.
  bool takeStack(uint64_t Bytes);
  /// An expression with `$N` for each operand.
  Expr *spelled(std::string Text, const Type *T, std::vector<Expr *> Operands);

  /// Makes \p Place, or each member of a record, known at this point.
  void offer(Expr *Place, bool IsWritable, bool IsShared = false);
  /// Writes into \p Body, and forgets what became known there.
  void inBlock(Block &Body, function_ref<void()> Write);
  bool mayLoop(uint64_t Trips) const {
    return At.Level < MaxLevel && At.Visits * Trips <= MaxVisits &&
           StatementsLeft;
  }
  /// Notes that this block is the body of a loop over \p Counter.
  void enterLoop(const Bounded &Counter, bool MayContinue = true);
  /// Makes \p Good hold for the rest of the block: by leaving if it does not,
  /// or by putting the rest in an `if`.
  void require(Expr *Good);
  /// Releases what the function holds, and returns.
  void leave(Expr *Result);

  /// The record of \p L, whose members are its fields in order. \p Complete may
  /// give a new one attributes and further members.
  const Type *recordFor(const Layout &L,
                        function_ref<void(Type &)> Complete = nullptr);
  /// Defines those records with only the members that the program uses.
  void defineRecords();

private:
  Expr *negated(Expr *Condition);

  std::map<std::string, unsigned, std::less<>> Names;
  std::map<StringRef, Variable *> SharedGlobals;
  std::vector<std::pair<const Layout *, Type *>> Records;
};

/// One of the last few of \p All, which is not empty. Counting from the end
/// keeps a choice's meaning when earlier statements are deleted.
template <typename T> T pickRecent(Choices &Source, const std::vector<T> &All) {
  constexpr size_t MaxAge = 7;
  return All.end()[-1 - Source.magnitude(0, std::min(All.size() - 1, MaxAge))];
}

} // namespace bpfhunt::loadable

#endif
