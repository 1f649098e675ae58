#include "harness/machines/kernel/TestRun.h"

#include "harness/machines/interpreter/StandIn.h"
#include "harness/machines/kernel/Guest.h"
#include "harness/readers/object/BpfObject.h"

#include "llvm/ADT/StringExtras.h"

#include <linux/bpf.h>
#include <linux/if_ether.h>

namespace bpfhunt {

static constexpr size_t PacketBytes = 200;

std::optional<RunState> startOfRun(unsigned ProgramType, uint64_t Seed) {
  if (ProgramType != BPF_PROG_TYPE_XDP &&
      ProgramType != BPF_PROG_TYPE_SCHED_CLS &&
      ProgramType != BPF_PROG_TYPE_SOCKET_FILTER)
    return std::nullopt;
  // Small numbers get past more of a program's checks.
  StandIn Dice("");
  auto Number = [&] {
    Dice.observe(Seed);
    return uint32_t(Dice.result() >> 32) >> (Dice.result() % 2 ? 0 : 29);
  };
  RunState Start;
  // To the address of the loopback device, which is zeros, and of type IPv4.
  Start.Packet.assign(offsetof(ethhdr, h_proto), '\0');
  Start.Packet += {ETH_P_IP >> 8, ETH_P_IP & 0xff};
  while (Start.Packet.size() < PacketBytes)
    Start.Packet += char(Number());
  if (ProgramType == BPF_PROG_TYPE_XDP)
    return Start;
  __sk_buff Skb{.mark = Number(), .priority = Number()};
  for (uint32_t &Word : Skb.cb)
    Word = Number();
  Start.Context.assign(reinterpret_cast<const char *>(&Skb), sizeof Skb);
  return Start;
}

Expected<std::optional<RunState>> runInGuest(const BpfObject &Object,
                                             StringRef Program,
                                             const RunState &Start,
                                             double CpuSeconds) {
  Expected<GuestAnswer> Answer = Guest::ofThisThread().run(
      GuestRun, {Object.bytes(), Program, Start.Packet, Start.Context},
      CpuSeconds);
  if (!Answer)
    return Answer.takeError();
  if (Answer->Lines.empty() || !Answer->Stopped.empty())
    return std::nullopt;
  RunState End;
  for (StringRef Line : Answer->Lines) {
    if (Line.consume_front("result ")) {
      Line.getAsInteger(10, End.Result);
    } else if (Line.consume_front("left ")) {
      auto [Name, Digits] = Line.rsplit(' ');
      llvm::tryGetFromHex(Digits, Name == "packet" ? End.Packet
                                  : Name == "context"
                                      ? End.Context
                                      : End.Globals[Name.str()]);
    }
  }
  return End;
}

static std::string compareBytes(const Twine &Name, StringRef Kernel,
                                StringRef Interpreter, size_t Begin = 0,
                                size_t Count = StringRef::npos) {
  Kernel = Kernel.substr(Begin, Count);
  Interpreter = Interpreter.substr(Begin, Count);
  size_t Same = std::ranges::mismatch(Kernel, Interpreter).in1 - Kernel.begin();
  return Kernel == Interpreter
             ? ""
             : ("byte " + Twine(Begin + Same) + " of " + Name + " differs")
                   .str();
}

std::string firstDifference(unsigned ProgramType, const RunState &Kernel,
                            const RunState &Interpreter) {
  if (Kernel.Result != Interpreter.Result)
    return formatv("the interpreter gets {0:x}", Interpreter.Result);
  // A socket filter does not see the first header, which comes back as zeros.
  std::vector<std::string> All{
      compareBytes("the packet", Kernel.Packet, Interpreter.Packet,
                   ProgramType == BPF_PROG_TYPE_SOCKET_FILTER ? ETH_HLEN : 0)};
  for (auto [Offset, Bytes] :
       {std::pair(offsetof(__sk_buff, mark), sizeof(__sk_buff::mark)),
        {offsetof(__sk_buff, priority), sizeof(__sk_buff::priority)},
        {offsetof(__sk_buff, cb), sizeof(__sk_buff::cb)}})
    All.push_back(compareBytes("the context", Kernel.Context,
                               Interpreter.Context, Offset, Bytes));
  for (const auto &[Name, Bytes] : Interpreter.Globals)
    if (auto Found = Kernel.Globals.find(Name); Found != Kernel.Globals.end())
      All.push_back(compareBytes(Name, Found->second, Bytes));
  llvm::erase(All, "");
  return All.empty() ? "" : All.front();
}

} // namespace bpfhunt
