// What BPF_PROG_TEST_RUN puts around a program, for the interpreter: the
// context, the packet, and empty maps. A program that asks for more is not
// compared.

#include "harness/machines/interpreter/Machine.h"
#include "harness/machines/kernel/TestRun.h"

#include "llvm/BinaryFormat/ELF.h"

#include <cerrno>
#include <deque>
#include <linux/bpf.h>
#include <linux/if_ether.h>

namespace bpfhunt {
namespace {

/// A context has 32 bits for the packet's address. So the first 4 GB are
/// divided into slots: the context, the packet, and then the values of maps.
constexpr unsigned SlotBits = 20;
enum : uint64_t { ContextSlot = 1, PacketSlot };
constexpr uint64_t PacketAddress = PacketSlot << SlotBits;
constexpr uint32_t LoopbackDevice = 1;

class TestBench : public Environment {
public:
  TestBench(const BpfObject &Object, unsigned ProgramType,
            ArrayRef<LoadedMap> Maps, const RunState &Start);
  Expected<RunState> run(StringRef Name);

  bool owns(uint64_t Address) const override { return Address >> 32 == 0; }
  uint64_t load(uint64_t Address, unsigned Bytes) override;
  void store(uint64_t Address, unsigned Bytes, uint64_t Value) override;
  void note(uint64_t, unsigned, bool, Atomicity) override {}
  uint64_t loadPacket(uint64_t, uint64_t, unsigned) override {
    return giveUp("it has a legacy packet load");
  }
  bool answers(uint64_t Callee) const override { return owns(Callee); }
  bool call(uint64_t Helper) override;
  void visit(CodePosition) override {}

private:
  uint64_t giveUp(StringRef Why) {
    Obstacle = Obstacle.empty() ? Why : Obstacle;
    return 0;
  }
  void setField(size_t Offset, std::optional<uint32_t> Value = std::nullopt);
  char *find(uint64_t Address, size_t Bytes, bool IsWrite);
  std::string read(uint64_t Address, size_t Bytes);
  uint64_t useMap(uint64_t Helper);
  uint64_t loadBytes();

  const BpfObject &Object;
  ArrayRef<LoadedMap> Maps;
  Image Program;
  InterpreterOptions Options;
  Machine Cpu;
  std::deque<std::string> Slots;
  /// The offsets of the context's words whose values are known.
  std::set<uint64_t> Known;
  /// How much of the packet the program does not see.
  size_t Hidden;
  /// The slot of each key of each map.
  std::map<const LoadedMap *, std::map<std::string, uint64_t>> Entries;
  StringRef Obstacle;
};

} // namespace

void TestBench::setField(size_t Offset, std::optional<uint32_t> Value) {
  Known.insert(Offset);
  if (Value)
    llvm::support::endian::write32le(&Slots[ContextSlot][Offset], *Value);
}

TestBench::TestBench(const BpfObject &Object, unsigned ProgramType,
                     ArrayRef<LoadedMap> Maps, const RunState &Start)
    : Object(Object), Maps(Maps), Program(Object),
      Cpu(Program, Options, /*Fill=*/{}, this),
      Slots{"", Start.Context, Start.Packet},
      Hidden(ProgramType == BPF_PROG_TYPE_SOCKET_FILTER ? ETH_HLEN : 0) {
  uint32_t End = PacketAddress + Start.Packet.size();
  if (ProgramType == BPF_PROG_TYPE_XDP) {
    Slots[ContextSlot].resize(sizeof(xdp_md));
    setField(offsetof(xdp_md, data), PacketAddress);
    setField(offsetof(xdp_md, data_end), End);
    setField(offsetof(xdp_md, ingress_ifindex), LoopbackDevice);
    setField(offsetof(xdp_md, rx_queue_index));
    return;
  }
  setField(offsetof(__sk_buff, len), Start.Packet.size() - Hidden);
  setField(offsetof(__sk_buff, protocol), llvm::byteswap(uint16_t(ETH_P_IP)));
  setField(offsetof(__sk_buff, data), PacketAddress);
  setField(offsetof(__sk_buff, data_end), End);
  for (size_t Offset :
       {offsetof(__sk_buff, pkt_type), offsetof(__sk_buff, mark),
        offsetof(__sk_buff, priority)})
    setField(Offset);
  for (size_t Word = 0; Word < std::extent_v<decltype(__sk_buff::cb)>; ++Word)
    setField(offsetof(__sk_buff, cb) + 4 * Word);
}

/// Null if the bytes are not all there.
char *TestBench::find(uint64_t Address, size_t Bytes, bool IsWrite) {
  uint64_t Slot = Address >> SlotBits, Offset = Address - (Slot << SlotBits);
  char *Found = nullptr;
  if (!owns(Address))
    Found = Cpu.memory().access(Address, Bytes, IsWrite);
  else if (Slot < Slots.size() && Offset + Bytes <= Slots[Slot].size())
    Found = &Slots[Slot][Offset];
  if (Slot == ContextSlot && !(Known.count(Offset / 4 * 4) &&
                               Known.count((Offset + Bytes - 1) / 4 * 4)))
    giveUp("it uses a field of the context that depends on the system");
  if (!Found)
    giveUp("the interpreter finds an access out of bounds");
  return Found;
}

std::string TestBench::read(uint64_t Address, size_t Bytes) {
  const char *Data = find(Address, Bytes, /*IsWrite=*/false);
  return Data ? std::string(Data, Bytes) : std::string(Bytes, '\0');
}

uint64_t TestBench::load(uint64_t Address, unsigned Bytes) {
  return Cpu.memory().read(read(Address, Bytes).data(), Bytes);
}

void TestBench::store(uint64_t Address, unsigned Bytes, uint64_t Value) {
  if (char *Data = find(Address, Bytes, /*IsWrite=*/true))
    Cpu.memory().write(Data, Bytes, Value);
}

/// A lookup or an update.
uint64_t TestBench::useMap(uint64_t Helper) {
  const LoadedMap *Map = llvm::find_if(Maps, [&](const LoadedMap &M) {
    const Symbol *S = Object.findSymbol(M.Name);
    return S && Program.Symbols[S - Object.symbols().data()] == Cpu.argument(0);
  });
  unsigned Type = Map == Maps.end() ? BPF_MAP_TYPE_UNSPEC : Map->Type;
  bool IsArray =
      Type == BPF_MAP_TYPE_ARRAY || Type == BPF_MAP_TYPE_PERCPU_ARRAY;
  if (!IsArray && Type != BPF_MAP_TYPE_HASH && Type != BPF_MAP_TYPE_PERCPU_HASH)
    return giveUp("it uses a map that is neither an array nor a hash");
  bool IsLookup = Helper == BPF_FUNC_map_lookup_elem;
  std::string Key = read(Cpu.argument(1), Map->KeyBytes);
  if (IsArray && llvm::support::endian::read32le(Key.data()) >= Map->Entries)
    return IsLookup ? 0 : -E2BIG;

  std::map<std::string, uint64_t> &Held = Entries[Map];
  bool IsNew = !Held.count(Key);
  if (!IsArray && IsLookup && IsNew)
    return 0;
  // The kernel then moves the value, and uses its old place again.
  if (!IsLookup && (Cpu.argument(3) != BPF_ANY ||
                    (!IsArray && (!IsNew || Held.size() == Map->Entries))))
    return giveUp("it updates a map in a way that the interpreter does not");
  if (IsNew) {
    Held[Key] = Slots.size();
    Slots.emplace_back(Map->ValueBytes, '\0');
  }
  if (IsLookup)
    return Held[Key] << SlotBits;
  Slots[Held[Key]] = read(Cpu.argument(2), Map->ValueBytes);
  return 0;
}

uint64_t TestBench::loadBytes() {
  uint32_t Offset = Cpu.argument(1), Count = Cpu.argument(3);
  StringRef From =
      StringRef(Slots[PacketSlot]).drop_front(Hidden).substr(Offset, Count);
  bool IsWhole = From.size() == Count;
  if (char *To = find(Cpu.argument(2), Count, /*IsWrite=*/true))
    llvm::copy(IsWhole ? From.str() : std::string(Count, '\0'), To);
  return IsWhole ? 0 : -EFAULT;
}

bool TestBench::call(uint64_t Helper) {
  switch (Helper) {
  case BPF_FUNC_map_lookup_elem:
  case BPF_FUNC_map_update_elem:
    Cpu.result(0) = useMap(Helper);
    break;
  case BPF_FUNC_skb_load_bytes:
    Cpu.result(0) = loadBytes();
    break;
  case BPF_FUNC_spin_lock:
  case BPF_FUNC_spin_unlock:
    break;
  default:
    giveUp("it calls a helper that the interpreter does not have");
  }
  Cpu.clobberArguments();
  return Obstacle.empty();
}

Expected<RunState> TestBench::run(StringRef Name) {
  const CodeFunction *Entry = Program.findFunction(Name);
  if (!Entry)
    return makeError("the interpreter does not find it");
  Execution Run = Cpu.run(*Entry, {{.Value = ContextSlot << SlotBits}});
  if (!Obstacle.empty())
    return makeError(Obstacle);
  if (Run.Stopped != Trap::None)
    return makeError("the interpreter stops: " + nameOf(Run.Stopped));
  RunState End{uint32_t(Run.Result), Slots[PacketSlot], Slots[ContextSlot]};
  if (End.Context.size() != sizeof(__sk_buff))
    End.Context.clear();
  for (auto [S, Placed] : llvm::zip(Object.sections(), Program.Segments))
    if (S.Flags & llvm::ELF::SHF_WRITE && S.Size)
      End.Globals[S.Name.str()] = read(Placed.Base, S.Size);
  return End;
}

Expected<RunState> runInInterpreter(const BpfObject &Object,
                                    const VerifiedProgram &Program,
                                    ArrayRef<LoadedMap> Maps,
                                    const RunState &Start) {
  return TestBench(Object, Program.Type, Maps, Start).run(Program.Name);
}

} // namespace bpfhunt
