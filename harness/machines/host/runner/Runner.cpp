// bpfhunt-host JOB: makes the calls of a job. See Job.h.

#include "harness/machines/host/runner/Runner.h"

#include <array>
#include <cstdarg>
#include <cstdio>
#include <cstring>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <tuple>
#include <unistd.h>

namespace bpfhunt::runner {

void report(const char *Word, const char *Format, ...) {
  char Rest[400], Line[512];
  va_list Arguments;
  va_start(Arguments, Format);
  vsnprintf(Rest, sizeof(Rest), Format, Arguments);
  va_end(Arguments);
  int Length = snprintf(Line, sizeof(Line), "%s %s\n", Word, Rest);
  if (write(STDOUT_FILENO, Line, Length) != Length)
    finish();
}

void finish() { _exit(0); }

void failToStart(const char *Step) {
  perror(Step);
  _exit(1);
}

static char *mapOrFail(uint64_t Address, uint64_t Bytes, int Protection,
                       int Flags, int File) {
  void *Memory = mmap(reinterpret_cast<void *>(Address), Bytes, Protection,
                      Flags | MAP_PRIVATE, File, 0);
  if (Memory == MAP_FAILED)
    failToStart("mmap");
  return static_cast<char *>(Memory);
}

char *reserve(uint64_t Bytes) {
  return mapOrFail(0, Bytes, PROT_READ | PROT_WRITE,
                   MAP_ANONYMOUS | MAP_NORESERVE, -1);
}

static char *mapJob(const char *Path) {
  int File = open(Path, O_RDONLY);
  struct stat Status;
  if (File < 0 || fstat(File, &Status) != 0)
    failToStart(Path);
  return mapOrFail(0, Status.st_size, PROT_READ | PROT_WRITE, 0, File);
}

template <typename T>
static std::span<const T> take(char *&Cursor, uint64_t Count) {
  std::span<const T> Records(reinterpret_cast<T *>(Cursor), Count);
  Cursor += Records.size_bytes();
  return Records;
}

[[gnu::noinline]] static uint64_t call(const Entry &E, uint64_t StackShift) {

  [[maybe_unused]] void *volatile Unused = __builtin_alloca(StackShift);
  return std::apply(reinterpret_cast<AnyFunction *>(E.Address),
                    std::to_array(E.Arguments));
}

static void run(char *Cursor) {
  const Job &J = take<Job>(Cursor, 1).front();
  auto Objects = take<Object>(Cursor, J.ObjectCount);
  auto Imports = take<Import>(Cursor, J.ImportCount);
  auto Entries = take<Entry>(Cursor, J.EntryCount);
  char *Image =
      mapOrFail(J.Base, J.ImageBytes, PROT_READ | PROT_WRITE | PROT_EXEC,
                MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1);
  bindImports(Imports, Cursor, J.Base);
  reserveShadow(J, reinterpret_cast<uint64_t>(__builtin_frame_address(0)));

  enterSandbox();
  for (const Entry &E : Entries) {
    memcpy(Image, Cursor, J.ImageBytes);
    resetShadow(Objects);
    uint64_t Value = call(E, J.StackShift);
    requireResultInitialized(E.ResultMask);
    report(ResultWord, "%lx %lx %lx", Value, takeObserved(), accessCount());
  }
  finish();
}

} // namespace bpfhunt::runner

int main(int Count, char **Arguments) {
  if (Count != 2) {
    fputs("bpfhunt-host is started by bpfhunt.\n", stderr);
    return 2;
  }
  // The case's code can read all of this process.
  for (char **Variable = environ; *Variable; ++Variable)
    explicit_bzero(*Variable, strlen(*Variable));
  bpfhunt::runner::run(bpfhunt::runner::mapJob(Arguments[1]));
}
