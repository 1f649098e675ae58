// One run of an object, in a world that does what it did for the IR.

#ifndef BPFHUNT_HARNESS_ORACLES_EFFECTS_PLAYBACK_H
#define BPFHUNT_HARNESS_ORACLES_EFFECTS_PLAYBACK_H

#include "harness/oracles/effects/Replay.h"

namespace bpfhunt::effects {

class Playback : Environment {
public:
  Playback(Replayer &Loaded, const ref::Run &Expected, world::World &Outside);
  Replayed play(ArrayRef<const ref::Function *> Functions);

private:
  struct Written {
    uint8_t Value;
    CodePosition By;
  };

  bool owns(uint64_t Address) const override;
  uint64_t load(uint64_t Address, unsigned Bytes) override;
  void store(uint64_t Address, unsigned Bytes, uint64_t Value) override;
  void note(uint64_t Address, unsigned Bytes, bool Writes,
            Atomicity How) override;
  uint64_t loadPacket(uint64_t Context, uint64_t Offset,
                      unsigned Bytes) override;
  bool answers(uint64_t Callee) const override;
  bool call(uint64_t Callee) override;
  void visit(CodePosition At) override;

  // Those that return bool say whether the run goes on.
  bool differ(StringRef Rule, const Twine &What, uint32_t Location);
  bool enter(const CodeFunction &F, ArrayRef<uint64_t> Outer);
  bool compute(uint64_t Callee);
  bool resume(const world::Event &Resume, ArrayRef<uint64_t> Arguments);
  /// The next call or return, or null.
  const world::Event *nextMeeting() const;
  bool meet(const world::Event &E);
  bool compareWord(const world::Word &Wanted, uint64_t Found, StringRef Rule,
                   function_ref<std::string()> Name, uint32_t Location);
  bool compareMemory(const world::Event &E);

  uint64_t garbage(uint64_t Salt) const;
  uint8_t initialByte(uint64_t Address) const;
  uint8_t sharedByte(uint64_t Address) const;
  std::optional<uint8_t> byteAt(uint64_t Address);
  std::string describeAddress(uint64_t Address) const;
  std::string describe(const world::Event *E) const;

  Replayer &Loaded;
  const ref::Run &Expected;
  const std::vector<world::Event> &Events;
  world::World &Outside;
  InterpreterOptions Options;
  Machine Code;
  Replayed Result;
  size_t Next = 0;
  CodePosition Running;
  /// What each side has stored in shared memory, and where since they were last
  /// compared.
  world::SparseBytes<world::Byte> ByReference;
  world::SparseBytes<Written> ByObject;
  std::vector<uint64_t> Unchecked;
};

} // namespace bpfhunt::effects

#endif
