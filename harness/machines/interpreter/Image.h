// An object as loaded: code relocated and checked, data given addresses.
//
// The high half of an address selects a segment, so segments are 4 GB apart,
// and a stray or truncated pointer meets nothing.

#ifndef BPFHUNT_HARNESS_MACHINES_INTERPRETER_IMAGE_H
#define BPFHUNT_HARNESS_MACHINES_INTERPRETER_IMAGE_H

#include "harness/readers/object/Code.h"

#include <map>

namespace bpfhunt {

/// The high halves of the first segment, and of the arena as user space and as
/// the program sees it.
constexpr uint64_t FirstSegment = 0x7f001000, UserArena = 0x7f000001,
                   KernelArena = 0x7f000002;

/// Where segment \p Index starts. There is room below it, and bit 31 is set so
/// that a wrong extension shows.
inline uint64_t segmentBase(size_t Index) {
  return (FirstSegment + Index) << 32 | (0x80000000 + (Index % 4096 << 16));
}

inline bool isArenaSection(StringRef Name) {
  return Name.starts_with(".addr_space.") || Name.starts_with(".arena.");
}

/// Gives addresses in the arena, with a gap after each.
class ArenaLayout {
public:
  uint64_t place(uint64_t Size);

private:
  uint32_t Next = 0x90000000;
};

/// A section, a common symbol, or an undefined symbol.
struct Segment {
  enum class Role { Code, Constant, Variable, Extern, Unusable };

  Role Kind = Role::Unusable;
  StringRef Name;
  uint64_t Base = 0;
  uint64_t Size = 0;
  /// The rest is zeros.
  StringRef Initial;
  /// Offsets, and the addresses to store there.
  std::vector<std::pair<uint64_t, uint64_t>> Pointers;
};

/// Values of Operation::Needs beyond the CPUs.
constexpr uint8_t NeedsStackArguments = 0xfd, NeedsLoader = 0xfe,
                  NeedsValidEncoding = 0xff;

/// An instruction that is ready to run.
struct Operation : Instruction {
  /// The least -mcpu=vN, or why it cannot run at all.
  uint8_t Needs = NeedsValidEncoding;
  bool StartsInstruction = false;
  /// What a wide load loads, or the address that a direct call calls.
  uint64_t Value = 0;
};

struct Image {
  bool LittleEndian = true;
  /// The sections come first, numbered as in the object.
  std::vector<Segment> Segments;
  /// For each section.
  std::vector<std::vector<Operation>> Operations;
  /// The address of each symbol of the object.
  std::vector<uint64_t> Symbols;
  std::vector<CodeFunction> Functions;
  /// Indices into Functions, by address.
  std::map<uint64_t, size_t> Entries;
  ArenaLayout Arena;

  explicit Image(const BpfObject &Object);
  Image(StringRef Bytes, bool LittleEndian);

  const CodeFunction *findFunction(StringRef Name) const;
  const Segment *segmentAt(uint64_t Address) const;

private:
  void addSegment(Segment S, bool InArena = false);
  void addCode(const CodeSection &Code, uint64_t Base);
  void indexFunctions();
  void placeSymbols(const BpfObject &Object);
  void relocateCode(size_t Index, const Relocation &R, uint64_t Address);
  void relocateData(size_t Index, const Relocation &R, uint64_t Address);
};

} // namespace bpfhunt

#endif
