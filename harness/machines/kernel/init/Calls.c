// Gives the kernel an object's BTF, and runs programs that bpfhunt has linked.

#include "harness/machines/kernel/init/Jobs.h"
#include "harness/machines/kernel/init/Protocol.h"
#include "harness/machines/kernel/init/Repair.h"

#include <bpf/bpf.h>
#include <bpf/libbpf.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char Log[8 << 20];

/// Ends a line of the answer.
static void sayComplaint(int Code) {
  const char *Last = lastComplaint(Log);
  say("%.*s%s(%s)\n", (int)strcspn(Last, "\n"), Last, *Last ? " " : "",
      strerrorname_np(-Code));
}

static void loadBtf(struct Part Object) {
  struct Repaired Btf = repairBtf(Object.Bytes, Object.Size);
  if (!Btf.Bytes)
    return;
  say("loader %s\n", Btf.ByLibbpf ? "libbpf" : "stand-in");
  // With no log level, a log is taken only of a second try after a failure.
  LIBBPF_OPTS(bpf_btf_load_opts, Options, .log_buf = Log,
              .log_size = sizeof Log);
  int Fd = bpf_btf_load(Btf.Bytes, Btf.Size, &Options);
  say("btf %s", Fd >= 0 ? "accepted\n" : "rejected ");
  if (Fd < 0)
    sayComplaint(Fd);
}

/// Returns a negative error code unless it ran. \p After gets what the map then
/// holds.
static int runProgram(struct Part Code, struct Part Data, void *After) {
  Log[0] = '\0';
  const uint32_t Key = 0;
  int Failure =
      bpf_map_update_elem(GuestMapDescriptor, &Key, Data.Bytes, BPF_ANY);
  if (Failure)
    return Failure;
  LIBBPF_OPTS(bpf_prog_load_opts, Load, .log_buf = Log, .log_size = sizeof Log,
              .log_level = LogStatistics, .attempts = 1);
  int Fd = bpf_prog_load(BPF_PROG_TYPE_SOCKET_FILTER, NULL, "GPL",
                         (const struct bpf_insn *)Code.Bytes,
                         Code.Size / sizeof(struct bpf_insn), &Load);
  if (Fd < 0)
    return Fd;
  char Packet[64] = {0};
  LIBBPF_OPTS(bpf_test_run_opts, Run, .data_in = Packet,
              .data_size_in = sizeof Packet);
  Failure = bpf_prog_test_run_opts(Fd, &Run);
  close(Fd);
  return Failure ?: bpf_map_lookup_elem(GuestMapDescriptor, &Key, After);
}

void runCalls(const struct Part *Parts, size_t Count) {
  enum { Object, Data, FirstProgram };
  libbpf_set_print(NULL);
  loadBtf(Parts[Object]);
  if (Count == FirstProgram)
    return;
  dup2(bpf_map_create(BPF_MAP_TYPE_ARRAY, NULL, sizeof(uint32_t),
                      Parts[Data].Size, 1, NULL),
       GuestMapDescriptor);
  uint64_t *After = malloc(Parts[Data].Size);
  for (size_t I = FirstProgram; I < Count; ++I) {
    int Failure = runProgram(Parts[I], Parts[Data], After);
    if (Failure) {
      say("call declined ");
      sayComplaint(Failure);
    } else {
      say("call returned %lx\n", *After);
    }
  }
  free(After);
}
