// A compiler's BTF is unfinished: a loader gives DATASECs their sizes and
// offsets, and resolves externs, before a kernel sees it.

#ifndef BPFHUNT_HARNESS_MACHINES_KERNEL_INIT_REPAIR_H
#define BPFHUNT_HARNESS_MACHINES_KERNEL_INIT_REPAIR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct Repaired {
  /// Null if the object has no BTF. It lasts as long as the process.
  const void *Bytes;
  uint32_t Size;
  /// False if libbpf would not open the object, and its work was done for it.
  bool ByLibbpf;
};

struct Repaired repairBtf(char *Object, size_t Size);

#endif
