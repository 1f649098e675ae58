// What the world sees of one run, and what it does in return. The IR records
// it, and the object then has to do the same.
//
// Memory is shared if the world can name it: its own, and the globals that a
// loader can reach. The stack and other statics are private. Their addresses
// differ between the two runs, so only what they hold is compared.

#ifndef BPFHUNT_HARNESS_MACHINES_WORLD_TRACE_H
#define BPFHUNT_HARNESS_MACHINES_WORLD_TRACE_H

#include "harness/support/LLVM.h"

#include <optional>
#include <vector>

namespace bpfhunt::world {

/// A bit that is not known may be anything.
struct Byte {
  uint8_t Value = 0, Known = 0;
  bool allows(uint8_t Other) const { return !((Value ^ Other) & Known); }
};

/// One register of a call or a return.
struct Word {
  uint64_t Value = 0, Known = 0;
  /// For a private address: what lies from there to the end of its object.
  std::vector<Byte> Pointee;
  /// The private addresses among those bytes, and their offsets.
  std::vector<Word> Inner;
  uint64_t Offset = 0;
  /// For what the world passes to a callback: the argument of its own call that
  /// it hands on.
  std::optional<unsigned> Forwarded;
};

struct Event {
  enum class Kind : uint8_t {
    /// The world calls a function. The first of a trace is one.
    Enter,
    Return,
    /// The program calls the world. If the trace ends here, so does the run.
    Call,
    Resume,
    /// A call of a function that only computes. The compiler may move or drop
    /// it.
    Compute,
    // Volatile and atomic accesses of shared memory.
    Read,
    Write,
    Acquire,
    Release,
    /// Also of a static, whose address is then 0: other CPUs share it.
    Update,
  };
  /// A byte that the world writes through an argument.
  struct Fill {
    uint8_t Argument, Value;
    uint16_t Offset;
  };

  Kind What;
  /// What is called or accessed. For Enter, the index of the function in the
  /// input, or of the argument that holds the callback.
  uint64_t Address = 0;
  unsigned Bytes = 0;
  /// An index into the source's locations.
  uint32_t Location = 0;
  std::vector<Word> Words;
  /// For Call and Return, the shared bytes written since the last of those. For
  /// Resume, those that the world has changed.
  std::vector<std::pair<uint64_t, Byte>> Stores;
  /// For Resume.
  std::vector<Fill> Fills;

  bool isAccess() const { return What >= Kind::Read; }
};

struct Trace {
  std::vector<Event> Events;
  /// Each Compute event, and then its Resume.
  std::vector<Event> Computations;
};

} // namespace bpfhunt::world

#endif
