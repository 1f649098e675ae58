// What stands around an object that runs as a real program would: memory that
// is not the object's own, and the functions that it calls.

#ifndef BPFHUNT_HARNESS_MACHINES_INTERPRETER_ENVIRONMENT_H
#define BPFHUNT_HARNESS_MACHINES_INTERPRETER_ENVIRONMENT_H

#include "harness/readers/object/Code.h"

namespace bpfhunt {

/// An instruction of an object.
struct CodePosition {
  const CodeFunction *Function = nullptr;
  size_t Slot = 0;
};

enum class Atomicity {
  None,
  Ordered, ///< A load that acquires, or a store that releases.
  Update,
};

class Environment {
public:
  virtual ~Environment() = default;

  /// Whether an access at \p Address is the environment's to carry out.
  virtual bool owns(uint64_t Address) const = 0;
  virtual uint64_t load(uint64_t Address, unsigned Bytes) = 0;
  virtual void store(uint64_t Address, unsigned Bytes, uint64_t Value) = 0;
  /// Told of each access, wherever it goes.
  virtual void note(uint64_t Address, unsigned Bytes, bool Writes,
                    Atomicity How) = 0;
  /// What a legacy packet load reads: a number in network byte order.
  virtual uint64_t loadPacket(uint64_t Context, uint64_t Offset,
                              unsigned Bytes) = 0;

  /// Whether a call of \p Callee is the environment's to carry out.
  virtual bool answers(uint64_t Callee) const = 0;
  /// Returns whether the machine is to go on.
  virtual bool call(uint64_t Callee) = 0;

  /// Told of each instruction before it runs.
  virtual void visit(CodePosition At) = 0;
};

} // namespace bpfhunt

#endif
