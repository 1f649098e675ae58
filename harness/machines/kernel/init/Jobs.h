// The jobs that init can do. Protocol.h has their parts and their answers.

#ifndef BPFHUNT_HARNESS_MACHINES_KERNEL_INIT_JOBS_H
#define BPFHUNT_HARNESS_MACHINES_KERNEL_INIT_JOBS_H

#include <stddef.h>

struct Part {
  char *Bytes;
  size_t Size;
};

/// Adds to the answer.
__attribute__((format(printf, 1, 2))) void say(const char *Format, ...);

/// The last line of a log of the kernel, its statistics aside; empty if there
/// is none. It ends at a newline.
const char *lastComplaint(const char *Log);

/// The verifier's log level that gives its complaint without a trace.
enum { LogStatistics = 4 };

/// It frees nothing, so the process should end afterwards.
void runCalls(const struct Part *Parts, size_t Count);

void loadPrograms(struct Part Object);

/// With maps that can be made. Null if libbpf refuses it.
struct bpf_object *openObject(struct Part File);

void runOnPacket(const struct Part *Parts);

#endif
