// The memory of one run of the IR: its objects, and a cell for each byte that
// is touched. It holds what it is told; the executor decides what is allowed.

#ifndef BPFHUNT_HARNESS_MACHINES_REFERENCE_STORAGE_H
#define BPFHUNT_HARNESS_MACHINES_REFERENCE_STORAGE_H

#include "harness/machines/reference/Terms.h"
#include "harness/machines/world/Trace.h"

namespace bpfhunt::ref {

/// An address that may be accessed.
struct Location {
  uint64_t Address = 0;
  ObjectId Object = 0;

  Location operator+(uint64_t Bytes) const { return {Address + Bytes, Object}; }
};

/// The cells of a value of \p Width bits, in the order of memory.
void toCells(const Value &V, unsigned Width, bool LittleEndian,
             llvm::MutableArrayRef<Cell> Cells);

class Storage {
public:
  Storage(const Module &M, Terms &Log) : M(M), Log(Log) {}

  /// Forgets all that the last run did.
  void start(world::World &In);

  ObjectId allocate(uint64_t Size, uint32_t Alignment);
  const Object &operator[](ObjectId Id) const {
    return Id < M.Globals.size() ? M.Globals[Id] : Stack[Id - M.Globals.size()];
  }
  void setAlive(ObjectId OnStack, bool IsAlive);
  /// The id that the next object gets.
  ObjectId nextObject() const { return M.Globals.size() + Stack.size(); }
  bool isPrivate(ObjectId Id) const { return Id && !(*this)[Id].IsShared; }

  Value load(Location At, unsigned Width, world::Sort Expected);
  void store(Location At, unsigned Width, const Value &V);
  void copy(Location To, Location From, uint64_t Bytes);
  /// Gives \p At the bytes that the world has at \p Place.
  void fill(Location At, uint64_t Place, uint64_t Bytes);
  /// The program has loaded or stored a number there.
  void noteUse(Location At, unsigned Bytes);
  /// Gives new values from \p Place on to some of the numbers in shared memory
  /// that have been used since the last time.
  void disturb(uint64_t Place);
  /// The cell as it is, for its history.
  Cell &cell(uint64_t Address);
  /// What the world sees at \p At.
  world::Byte observe(Location At);
  /// The shared bytes that have been written since the last call.
  std::vector<std::pair<uint64_t, world::Byte>> takeStores();

private:
  static constexpr unsigned PageCells = 32;
  using Page = std::array<Cell, PageCells>;

  void touch(Location At, unsigned Bytes, world::Sort Expected);
  void write(Location At, const Cell &New);
  TermId termOf(ArrayRef<Cell> Cells, Bits Number, world::Sort Expected);

  const Module &M;
  Terms &Log;
  world::World *Outside = nullptr;
  std::vector<Object> Stack;
  llvm::DenseMap<uint64_t, Page *> Pages;
  /// Kept from run to run.
  std::deque<Page> Pool;
  std::pair<uint64_t, Page *> Last;
  std::vector<Location> Changed;
  /// With their sizes.
  std::vector<std::pair<Location, unsigned>> Used;
};

} // namespace bpfhunt::ref

#endif
