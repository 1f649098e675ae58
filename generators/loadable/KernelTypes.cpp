#include "generators/loadable/KernelTypes.h"

#include <cstddef>
#include <linux/bpf.h>

namespace bpfhunt::loadable {

#define FIELD(Record, Name, Access)                                            \
  {#Name, offsetof(Record, Name), sizeof(Record::Name), Field::Access}

constexpr Field ControlBlock = {"cb", offsetof(__sk_buff, cb), 4, Field::Write,
                                5};

constexpr Field XdpFields[] = {
    FIELD(xdp_md, data, PacketStart), FIELD(xdp_md, data_end, PacketEnd),
    FIELD(xdp_md, ingress_ifindex, Read), FIELD(xdp_md, rx_queue_index, Read)};

constexpr Field SkbFields[] = {
    FIELD(__sk_buff, len, Read),         FIELD(__sk_buff, pkt_type, Read),
    FIELD(__sk_buff, mark, Write),       FIELD(__sk_buff, protocol, Read),
    FIELD(__sk_buff, priority, Write),   ControlBlock,
    FIELD(__sk_buff, data, PacketStart), FIELD(__sk_buff, data_end, PacketEnd)};

constexpr Field SocketFields[] = {
    FIELD(__sk_buff, len, Read),      FIELD(__sk_buff, pkt_type, Read),
    FIELD(__sk_buff, mark, Read),     FIELD(__sk_buff, protocol, Read),
    FIELD(__sk_buff, priority, Read), ControlBlock};

constexpr Field SockOpsFields[] = {FIELD(bpf_sock_ops, op, Read),
                                   FIELD(bpf_sock_ops, reply, Write),
                                   FIELD(bpf_sock_ops, family, Read),
                                   FIELD(bpf_sock_ops, remote_ip4, Read),
                                   FIELD(bpf_sock_ops, local_ip4, Read),
                                   FIELD(bpf_sock_ops, local_port, Read),
                                   FIELD(bpf_sock_ops, bytes_received, Read)};

constexpr Field ConnectFields[] = {FIELD(bpf_sock_addr, user_family, Read),
                                   FIELD(bpf_sock_addr, user_ip4, Write),
                                   FIELD(bpf_sock_addr, user_port, Write),
                                   FIELD(bpf_sock_addr, type, Read),
                                   FIELD(bpf_sock_addr, protocol, Read)};

#undef FIELD

constexpr Field RegisterFields[] = {{"ax", 80, 8},
                                    {"cx", 88, 8},
                                    {"dx", 96, 8},
                                    {"si", 104, 8},
                                    {"di", 112, 8}};

constexpr Field SyscallFields[] = {{"id", 8, 8},
                                   {"args", 16, 8, Field::Read, 6}};

constexpr int XdpVerdicts[] = {XDP_PASS, XDP_DROP, XDP_TX, XDP_ABORTED};
constexpr int TcVerdicts[] = {0, 2, -1};
constexpr int KeptBytes[] = {0, -1, 96};
constexpr int Bits[] = {0, 1};

ArrayRef<Hook> allHooks() {
  constexpr unsigned OfCgroups = TakesLocks | SharesContext | ReturnsBit;
  constexpr unsigned OfPackets =
      ReadsPacket | WritesPacket | TakesLocks | SharesContext;
  // clang-format off
  static constexpr Hook All[] = {
      {"tc", "tc", {"__sk_buff", "skb", SkbFields},
       OfPackets | LoadsSkbBytes, TcVerdicts, 20},
      {"xdp", "xdp", {"xdp_md", "ctx", XdpFields},
       OfPackets | IsXdp, XdpVerdicts, 20},
      {"socket", "socket", {"__sk_buff", "skb", SocketFields},
       LoadsSkbBytes | SharesContext, KeptBytes, 8},
      {"kprobe", "kprobe/vfs_read", {"pt_regs", "regs", RegisterFields},
       IsTracing | SharesContext, Bits, 14},
      {"tracepoint", "tracepoint/raw_syscalls/sys_enter",
       {"trace_event_raw_sys_enter", "ctx", SyscallFields},
       IsTracing, Bits, 8},
      {"cgroup-skb", "cgroup_skb/ingress", {"__sk_buff", "skb", SkbFields},
       OfCgroups | ReadsPacket | LoadsSkbBytes, Bits, 8},
      {"cgroup-connect", "cgroup/connect4",
       {"bpf_sock_addr", "ctx", ConnectFields}, OfCgroups, Bits, 5},
      {"sockops", "sockops", {"bpf_sock_ops", "ops", SockOpsFields},
       OfCgroups, Bits, 5}};
  // clang-format on
  return All;
}

ArrayRef<Layout> packetHeaders() {
  using enum Field::Access;
  static constexpr Field Ethernet[] = {{"h_dest", 0, 1, Write, 6},
                                       {"h_source", 6, 1, Write, 6},
                                       {"h_proto", 12, 2, Write}};
  static constexpr Field Vlan[] = {{"tci", 0, 2, Write},
                                   {"proto", 2, 2, Write}};
  static constexpr Field Ip[] = {
      {"version_ihl", 0, 1, Write}, {"tot_len", 2, 2, Write},
      {"ttl", 8, 1, Write},         {"protocol", 9, 1, Write},
      {"saddr", 12, 4, Write},      {"daddr", 16, 4, Write}};
  static constexpr Field Udp[] = {
      {"source", 0, 2, Write}, {"dest", 2, 2, Write}, {"len", 4, 2, Write}};
  static constexpr Field Option[] = {{"kind", 0, 1, Write},
                                     {"length", 1, 1, Write}};
  static constexpr Layout All[] = {{"option", "option", Option, 2},
                                   {"ethhdr", "eth", Ethernet, 14},
                                   {"vlan_hdr", "vlan", Vlan, 4},
                                   {"iphdr", "ip", Ip, 20},
                                   {"udphdr", "udp", Udp, 8}};
  return All;
}

const Layout &taskLayout() {
  static constexpr Field Fields[] = {{"flags", 0, 4},
                                     {"policy", 0, 4},
                                     {"utime", 0, 8},
                                     {"stime", 0, 8},
                                     {"nvcsw", 0, 8},
                                     {"start_time", 0, 8},
                                     {"comm", 0, 1, Field::Read, 16}};
  static constexpr Layout Task = {"task_struct", "task", Fields};
  return Task;
}

} // namespace bpfhunt::loadable
