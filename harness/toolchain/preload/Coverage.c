#include "harness/toolchain/preload/Coverage.h"

#include "harness/toolchain/preload/CoverageMap.h"

#include <fcntl.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>

enum { Int3 = 0xcc, MaxCounterSections = 256 };

static struct CoverageMap *Map;
static uint32_t Breakpoints;

/// Like the code that it describes, this outlasts a snapshot and is copied by a
/// fork.
static struct {
  uint8_t IsSet[MaxBreakpoints];
  uint8_t Original[MaxBreakpoints];
} *Patches;

static struct {
  uint8_t *Start;
  size_t Size;
  /// Where in the map it begins. That differs between programs, but not for a
  /// library that they share.
  size_t Offset;
} Sections[MaxCounterSections];
static int SectionCount;

static uint8_t *codeOf(uint32_t Block) {
  return (uint8_t *)Map->Addresses[Block];
}

static void prepareBreakpoints(void) {
  uintptr_t Low = Map->Addresses[0] & -(uintptr_t)getpagesize(),
            High = Map->Addresses[Map->Breakpoints - 1] + 1;
  Patches = mmap(NULL, sizeof *Patches, PROT_READ | PROT_WRITE,
                 MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (Patches == MAP_FAILED ||
      mprotect((void *)Low, High - Low, PROT_READ | PROT_WRITE | PROT_EXEC))
    return;
  Breakpoints = Map->Breakpoints;
  for (uint32_t I = 0; I < Breakpoints; ++I)
    Patches->Original[I] = *codeOf(I);
}

/// The program's own sanitizer runtime receives the calls that announce the
/// counters, so they are found by the name of their section.
static int findCounters(struct dl_phdr_info *Module, size_t Size, void *Data) {
  int Fd =
      open(*Module->dlpi_name ? Module->dlpi_name : "/proc/self/exe", O_RDONLY);
  if (Fd < 0)
    return 0;
  size_t FileBytes = lseek(Fd, 0, SEEK_END);
  const char *File = mmap(NULL, FileBytes, PROT_READ, MAP_PRIVATE, Fd, 0);
  close(Fd);
  if (File == MAP_FAILED)
    return 0;
  const ElfW(Ehdr) *Header = (const void *)File;
  const ElfW(Shdr) *All = (const void *)(File + Header->e_shoff);
  for (int I = 0; I < Header->e_shnum; ++I) {
    const char *Name =
        File + All[Header->e_shstrndx].sh_offset + All[I].sh_name;
    if (SectionCount == MaxCounterSections ||
        (strcmp(Name, "__sancov_cntrs") && strcmp(Name, "__sancov_bools")))
      continue;
    uint8_t *Start = (uint8_t *)(Module->dlpi_addr + All[I].sh_addr);
    Sections[SectionCount].Start = memset(Start, 0, All[I].sh_size);
    Sections[SectionCount].Size = All[I].sh_size;
    Sections[SectionCount++].Offset = All[I].sh_offset;
  }
  munmap((void *)File, FileBytes);
  return 0;
}

void prepareCoverage(void) {
  const char *Path = getenv(BPFHUNT_COVERAGE_VARIABLE);
  int Fd = Path ? open(Path, O_RDWR) : -1;
  if (Fd < 0)
    return;
  Map = mmap(NULL, sizeof *Map, PROT_READ | PROT_WRITE, MAP_SHARED, Fd, 0);
  close(Fd);
  if (Map == MAP_FAILED)
    return;
  if (Map->Breakpoints)
    prepareBreakpoints();
  else
    dl_iterate_phdr(findCounters, NULL);
}

void beginCoverage(void) {
  for (uint32_t I = 0; I < Breakpoints; ++I)
    if (!Patches->IsSet[I] & (Map->Repeats[I] != 0)) {
      *codeOf(I) = Int3;
      Patches->IsSet[I] = 1;
    }
}

void endCoverage(void) {
  for (int S = 0; S < SectionCount; ++S)
    for (size_t I = 0; I < Sections[S].Size; ++I)
      if (Sections[S].Start[I]) {
        Map->Counters[(Sections[S].Offset + I) % CodeCounters] |=
            Sections[S].Start[I];
        Sections[S].Start[I] = 0;
      }
}

static void removeBreakpoint(uint32_t Block) {
  *codeOf(Block) = Patches->Original[Block];
  Patches->IsSet[Block] = 0;
}

void removeBreakpoints(void) {
  for (uint32_t I = 0; I < Breakpoints; ++I)
    if (Patches->IsSet[I])
      removeBreakpoint(I);
}

#ifdef __x86_64__
static int compareAddresses(const void *Left, const void *Right) {
  uint64_t A = *(const uint64_t *)Left, B = *(const uint64_t *)Right;
  return (A > B) - (A < B);
}

int takeBreakpoint(void *Context) {
  if (!Breakpoints)
    return 0;
  greg_t *Pc = &((ucontext_t *)Context)->uc_mcontext.gregs[REG_RIP];
  uint64_t Address = *Pc - 1;
  const uint64_t *Found = bsearch(&Address, Map->Addresses, Breakpoints,
                                  sizeof Address, compareAddresses);
  if (!Found || !Patches->IsSet[Found - Map->Addresses])
    return 0;
  uint32_t Block = Found - Map->Addresses;
  removeBreakpoint(Block);
  Map->Counters[Block] = 1;
  --Map->Repeats[Block];
  --*Pc;
  return 1;
}
#else
int takeBreakpoint(void *Context) { return 0; }
#endif
