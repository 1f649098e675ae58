#include "harness/machines/interpreter/Memory.h"
#include "llvm/Support/MathExtras.h"

namespace bpfhunt {

/// LLVM enforces its own limit on frames, which a flag can raise.
static constexpr uint64_t MaxFrameBytes = 16 << 20, LeastFrameBytes = 128;
static constexpr uint64_t MaxUsedBytes = 256 << 20;
/// How far from an argument an access still looks meant for it.
static constexpr int64_t ArgumentReach = 1 << 20;

Memory::Memory(const Image &Program, uint64_t Unwritten)
    : Program(Program), Order(byteOrderOf(Program.LittleEndian)),
      Unwritten(Unwritten), FirstFrame(Program.Segments.size()),
      Arena(Program.Arena) {
  Regions.reserve(FirstFrame + 2 * RegisterArguments);
  for (const Segment &S : Program.Segments)
    Regions.push_back({S.Base, "", S.Kind == Segment::Role::Variable});
}

uint64_t Memory::addArgument(StringRef Bytes, bool InArena) {
  uint64_t Base = InArena ? Arena.place(Bytes.size()) : segmentBase(FirstFrame);
  Regions.push_back({Base, Bytes.str()});
  ++FirstFrame;
  return Base;
}

std::vector<std::string> Memory::arguments() const {
  std::vector<std::string> Buffers;
  for (size_t I = Program.Segments.size(); I < FirstFrame; ++I)
    Buffers.push_back(Regions[I].Bytes);
  return Buffers;
}

uint64_t Memory::pushFrame() {
  Regions.push_back({segmentBase(Regions.size())});
  return Regions.back().Base;
}

void Memory::popFrame() {
  UsedBytes -= Regions.back().Bytes.size();
  Regions.pop_back();
}

char *Memory::fail(Trap Why) {
  Fault = Why;
  return nullptr;
}

/// In the arena, the region that starts last at or below \p Address.
std::optional<size_t> Memory::regionOf(uint64_t Address) const {
  uint64_t Index = (Address >> 32) - FirstSegment;
  if (Index < Regions.size())
    return Index;
  std::optional<size_t> Found;
  if (Address >> 32 == UserArena)
    for (size_t I = 0; I < FirstFrame; ++I)
      if (Regions[I].Base >> 32 == UserArena && Regions[I].Base <= Address)
        Found = I;
  return Found;
}

bool Memory::fillSegment(size_t Index) {
  const Segment &S = Program.Segments[Index];
  std::string &Bytes = Regions[Index].Bytes;
  if (S.Kind == Segment::Role::Code || !Bytes.empty())
    return true;
  if (S.Kind == Segment::Role::Unusable || (UsedBytes += S.Size) > MaxUsedBytes)
    return false;
  Bytes = S.Initial;
  Bytes.resize(S.Size);
  for (auto [Offset, Address] : S.Pointers)
    write(Bytes.data() + Offset, sizeof(Address), Address);
  return true;
}

bool Memory::growFrame(size_t Index, uint64_t Address) {
  Region &Frame = Regions[Index];
  uint64_t Depth = segmentBase(Index) - Address;
  if (Depth > MaxFrameBytes || Depth <= Frame.Bytes.size())
    return true;
  uint64_t Added =
      std::max(llvm::PowerOf2Ceil(Depth), LeastFrameBytes) - Frame.Bytes.size();
  if ((UsedBytes += Added) > MaxUsedBytes)
    return false;
  Frame.Base -= Added;
  Frame.Bytes.insert(0, Added, 0);
  for (uint64_t Offset = 0; Offset < Added; Offset += sizeof(Unwritten))
    write(Frame.Bytes.data() + Offset, sizeof(Unwritten), Unwritten);
  return true;
}

static uint64_t withoutCast(uint64_t Address) {
  return Address >> 32 == KernelArena ? UserArena << 32 | uint32_t(Address)
                                      : Address;
}

char *Memory::accessSlowly(uint64_t Address, unsigned Bytes, bool Write) {
  if (Address >> 32 == UserArena)
    return fail(Trap::UncastArena);
  Address = withoutCast(Address);
  std::optional<size_t> Index = regionOf(Address);
  if (!Index)
    return fail(Trap::OutOfBounds);
  bool IsSegment = *Index < Program.Segments.size();
  bool IsFrame = *Index >= FirstFrame;
  if (IsSegment && Program.Segments[*Index].Kind == Segment::Role::Extern)
    return fail(Trap::ExternVariable);
  if ((IsSegment && !fillSegment(*Index)) ||
      (IsFrame && !growFrame(*Index, Address)))
    return fail(Trap::Unsupported);

  Region &R = Regions[*Index];
  if (char *Data = R.find(Address, Bytes))
    return Write && !R.Writable ? fail(Trap::ReadOnly) : Data;
  bool IsBesideArgument = !IsSegment && !IsFrame &&
                          std::abs(int64_t(Address - R.Base)) < ArgumentReach;
  return fail(IsBesideArgument ? Trap::PastArgument : Trap::OutOfBounds);
}

std::string Memory::describe(uint64_t Address) const {
  std::optional<size_t> Index = regionOf(withoutCast(Address));
  if (!Index)
    return formatv("address {0:x}", Address);
  if (*Index >= FirstFrame)
    return formatv("offset {0} of a frame",
                   int64_t(Address - segmentBase(*Index)));
  const Region &R = Regions[*Index];
  int64_t Offset = withoutCast(Address) - R.Base;
  if (*Index >= Program.Segments.size())
    return formatv("offset {0} of an argument of {1} bytes", Offset,
                   R.Bytes.size());
  const Segment &S = Program.Segments[*Index];
  if (S.Kind == Segment::Role::Extern)
    return formatv("the extern variable {0}", S.Name);
  return formatv("offset {0} of {1} ({2} bytes)", Offset, S.Name, S.Size);
}

} // namespace bpfhunt
