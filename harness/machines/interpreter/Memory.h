// The memory of one run: globals, arguments, the arena and the frames. Each is
// made when first touched, so a run costs only what it uses.

#ifndef BPFHUNT_HARNESS_MACHINES_INTERPRETER_MEMORY_H
#define BPFHUNT_HARNESS_MACHINES_INTERPRETER_MEMORY_H

#include "harness/machines/interpreter/Image.h"
#include "harness/machines/interpreter/Interpreter.h"

#include "llvm/Support/Endian.h"

namespace bpfhunt {

class Memory {
public:
  /// Stack that was never written holds \p Unwritten.
  Memory(const Image &Program, uint64_t Unwritten);

  /// The address of a copy of \p Bytes. Comes before the first frame.
  uint64_t addArgument(StringRef Bytes, bool InArena);
  /// What the arguments hold now.
  std::vector<std::string> arguments() const;
  /// The value of r10.
  uint64_t pushFrame();
  void popFrame();

  /// Null if the access traps; fault() then says why.
  char *access(uint64_t Address, unsigned Bytes, bool Write) {
    uint64_t Index = (Address >> 32) - FirstSegment;
    if (Index < Regions.size())
      if (char *Data = Regions[Index].find(Address, Bytes))
        if (!Write || Regions[Index].Writable)
          return Data;
    return accessSlowly(Address, Bytes, Write);
  }
  uint64_t usedBytes() const { return UsedBytes; }
  Trap fault() const { return Fault; }
  /// "offset 8 of .data", for messages.
  std::string describe(uint64_t Address) const;

  uint64_t read(const char *Data, unsigned Bytes) const {
    using namespace llvm::support::endian;
    switch (Bytes) {
    case 1:
      return uint8_t(*Data);
    case 2:
      return read16(Data, Order);
    case 4:
      return read32(Data, Order);
    default:
      return read64(Data, Order);
    }
  }
  void write(char *Data, unsigned Bytes, uint64_t Value) const {
    using namespace llvm::support::endian;
    switch (Bytes) {
    case 1:
      *Data = Value;
      return;
    case 2:
      return write16(Data, Value, Order);
    case 4:
      return write32(Data, Value, Order);
    default:
      return write64(Data, Value, Order);
    }
  }

private:
  /// The segments of the image, then the arguments, then the frames.
  struct Region {
    uint64_t Base = 0;
    std::string Bytes;
    bool Writable = true;

    char *find(uint64_t Address, unsigned Count) {
      uint64_t Offset = Address - Base;
      return Offset < Bytes.size() && Bytes.size() - Offset >= Count
                 ? Bytes.data() + Offset
                 : nullptr;
    }
  };

  char *accessSlowly(uint64_t Address, unsigned Bytes, bool Write);
  std::optional<size_t> regionOf(uint64_t Address) const;
  bool fillSegment(size_t Index);
  bool growFrame(size_t Index, uint64_t Address);
  char *fail(Trap Why);

  const Image &Program;
  llvm::endianness Order;
  uint64_t Unwritten;
  std::vector<Region> Regions;
  size_t FirstFrame;
  ArenaLayout Arena;
  uint64_t UsedBytes = 0;
  Trap Fault = Trap::None;
};

} // namespace bpfhunt

#endif
