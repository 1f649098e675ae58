// Runs one program on a packet with BPF_PROG_TEST_RUN, and says all that it
// leaves behind outside its maps.

#include "harness/machines/kernel/init/Jobs.h"

#include <bpf/bpf.h>
#include <bpf/libbpf.h>
#include <stdlib.h>
#include <string.h>

enum { MaxSaidBytes = 1 << 16 };

static void sayBytes(const char *Name, const unsigned char *Bytes,
                     size_t Size) {
  static char Text[2 * MaxSaidBytes];
  for (size_t I = 0; I < 2 * Size; ++I)
    Text[I] = "0123456789abcdef"[Bytes[I / 2] >> (I % 2 ? 0 : 4) & 15];
  say("left %s %.*s\n", Name, (int)(2 * Size), Text);
}

static void sayGlobals(struct bpf_object *Object) {
  static unsigned char Value[MaxSaidBytes];
  const uint32_t Key = 0;
  struct bpf_map *Map;
  bpf_object__for_each_map(Map, Object) {
    // The name of such a map ends with that of its section.
    const char *Section = strchr(bpf_map__name(Map), '.');
    if (bpf_map__is_internal(Map) && Section &&
        bpf_map__value_size(Map) <= sizeof Value &&
        !bpf_map_lookup_elem(bpf_map__fd(Map), &Key, Value))
      sayBytes(Section, Value, bpf_map__value_size(Map));
  }
}

void runOnPacket(const struct Part *Parts) {
  enum { File, Name, Packet, Context };
  struct bpf_object *Object = openObject(Parts[File]);
  if (!Object)
    return;
  Parts[Name].Bytes[Parts[Name].Size] = '\0';
  struct bpf_program *Program =
      bpf_object__find_program_by_name(Object, Parts[Name].Bytes);
  void *Given = Parts[Context].Size ? Parts[Context].Bytes : NULL;
  LIBBPF_OPTS(bpf_test_run_opts, Run, .data_in = Parts[Packet].Bytes,
              .data_size_in = Parts[Packet].Size,
              .data_out = Parts[Packet].Bytes,
              .data_size_out = Parts[Packet].Size, .ctx_in = Given,
              .ctx_size_in = Parts[Context].Size, .ctx_out = Given,
              .ctx_size_out = Parts[Context].Size);
  if (Program && !bpf_object__load(Object) &&
      !bpf_prog_test_run_opts(bpf_program__fd(Program), &Run)) {
    say("result %u\n", Run.retval);
    sayBytes("packet", Run.data_out, Run.data_size_out);
    sayBytes("context", Run.ctx_out, Run.ctx_size_out);
    sayGlobals(Object);
  }
  bpf_object__close(Object);
}
