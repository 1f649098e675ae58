#include "harness/toolchain/process/InheritedLimits.h"

#include "harness/support/Text.h"

#include <csignal>
#include <sys/resource.h>

namespace bpfhunt {

/// A compiler maps this much besides the memory that it uses.
static constexpr uint64_t MappedBytes = uint64_t(2) << 30;
static constexpr uint64_t AmpleFiles = 256;

static rlimit limitOf(int Resource) {
  rlimit Limit{RLIM_INFINITY, RLIM_INFINITY};
  getrlimit(static_cast<__rlimit_resource>(Resource), &Limit);
  return Limit;
}

std::string noteOnLowLimits() {
  const struct {
    int Resource;
    char Option;
    uint64_t Enough, Unit;
  } All[] = {{RLIMIT_AS, 'v', Limits().MemoryBytes + MappedBytes, 1024},
             {RLIMIT_DATA, 'd', Limits().MemoryBytes, 1024},
             {RLIMIT_FSIZE, 'f', Limits().OutputBytes, 1024},
             {RLIMIT_NOFILE, 'n', AmpleFiles, 1}};
  std::string Note;
  for (auto [Resource, Option, Enough, Unit] : All)
    if (uint64_t Limit = limitOf(Resource).rlim_cur; Limit < Enough)
      Note += formatv(" (note: ulimit -{0} is {1})", Option, Limit / Unit);
  return Note;
}

Error blameInheritedLimit(const ProcessResult &Failed, const Limits &Wanted) {
  bool HasLittleMemory =
      limitOf(RLIMIT_AS).rlim_cur < Wanted.MemoryBytes + MappedBytes ||
      limitOf(RLIMIT_DATA).rlim_cur < Wanted.MemoryBytes;
  StringRef Said = Failed.Stderr;
  if (HasLittleMemory &&
      containsAny(Said, {"out of memory", "bad_alloc", "Cannot allocate memory",
                         "failed to map segment", "failed to allocate",
                         "pthread_create"}))
    return makeError("the compiler ran out of the memory that it is allowed");
  if (limitOf(RLIMIT_FSIZE).rlim_max < Wanted.OutputBytes &&
      (Failed.End == Ending::OutOfOutput || Said.contains("File too large")))
    return makeError("the compiler's output is larger than a file may be");
  if (limitOf(RLIMIT_NOFILE).rlim_cur < AmpleFiles &&
      containsAny(Said, {"Too many open files", "Error 24"}))
    return makeError("the compiler could not open enough files");
  // Only the usual stack is needed to tell an overflow from a defect.
  if (uint64_t Stack = limitOf(RLIMIT_STACK).rlim_max;
      Stack < Limits().StackBytes && Failed.End == Ending::Signaled &&
      Failed.Code == SIGSEGV)
    return makeError(
        formatv("the compiler crashed, perhaps only because ulimit -s is {0}",
                Stack >> 10));
  return Error::success();
}

} // namespace bpfhunt
