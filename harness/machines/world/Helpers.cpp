#include "harness/machines/world/Helpers.h"

#include <linux/bpf.h>

namespace bpfhunt::world {

#define BPFHUNT_NAME(Name) #Name
static constexpr StringRef Names[] = {__BPF_FUNC_MAPPER(BPFHUNT_NAME)};
#undef BPFHUNT_NAME

namespace {
struct Role {
  StringRef Helper;
  unsigned First, Second;
};
} // namespace

static constexpr Role Buffers[] = {
    {"probe_read", 0, 1},
    {"probe_read_kernel", 0, 1},
    {"probe_read_user", 0, 1},
    {"probe_read_str", 0, 1},
    {"probe_read_kernel_str", 0, 1},
    {"probe_read_user_str", 0, 1},
    {"copy_from_user", 0, 1},
    {"copy_from_user_task", 0, 1},
    {"get_current_comm", 0, 1},
    {"dynptr_read", 0, 1},
    {"snprintf", 0, 1},
    {"snprintf_btf", 0, 1},
    {"get_branch_snapshot", 0, 1},
    {"get_stack", 1, 2},
    {"get_task_stack", 1, 2},
    {"d_path", 1, 2},
    {"fib_lookup", 1, 2},
    {"skb_get_tunnel_key", 1, 2},
    {"skb_get_tunnel_opt", 1, 2},
    {"perf_prog_read_value", 1, 2},
    {"read_branch_records", 1, 2},
    {"load_hdr_opt", 1, 2},
    {"sysctl_get_name", 1, 2},
    {"sysctl_get_current_value", 1, 2},
    {"sysctl_get_new_value", 1, 2},
    {"ima_inode_hash", 1, 2},
    {"ima_file_hash", 1, 2},
    {"skb_load_bytes", 2, 3},
    {"skb_load_bytes_relative", 2, 3},
    {"skb_get_xfrm_state", 2, 3},
    {"xdp_load_bytes", 2, 3},
    {"perf_event_read_value", 2, 3},
    {"get_ns_current_pid_tgid", 2, 3},
    {"getsockopt", 3, 4},
};

static constexpr Role Callbacks[] = {{"loop", 2, 1},
                                     {"for_each_map_elem", 2, 3},
                                     {"find_vma", 3, 2},
                                     {"user_ringbuf_drain", 2, 1}};

Helper describeHelper(uint64_t Number) {
  Helper H{Number && Number < std::size(Names)
               ? Names[Number].str()
               : "helper" + std::to_string(Number)};
  for (const Role &R : Buffers)
    if (R.Helper == H.Name)
      H.Fills = {R.First, R.Second};
  for (const Role &R : Callbacks)
    if (R.Helper == H.Name)
      H.Forwards = {R.First, R.Second};
  H.CountsCallbacks = Number == BPF_FUNC_loop;
  H.Leaves = Number == BPF_FUNC_tail_call;
  return H;
}

} // namespace bpfhunt::world
