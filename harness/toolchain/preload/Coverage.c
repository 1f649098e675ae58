#include "harness/toolchain/preload/Coverage.h"

#include "harness/toolchain/preload/CoverageMap.h"

#include <fcntl.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <ucontext.h>
#include <unistd.h>

enum { Int3 = 0xcc, MaxCounterSections = 256 };

static struct CoverageMap *Map;
/// Those of the map's modules that this program has loaded.
static struct Module {
  uintptr_t Base;
  uint32_t Begin, End;
} Loaded[MaxModules];
static int LoadedCount;

/// Like the code that it describes, this outlasts a snapshot and is copied by a
/// fork.
static struct {
  uint8_t IsSet[CodeCounters];
  uint8_t Original[CodeCounters];
} *Patches;

static struct {
  uint8_t *Start;
  size_t Size;
  /// Where in the map it begins. That differs between programs, but not for a
  /// library that they share.
  size_t Offset;
} Sections[MaxCounterSections];
static int SectionCount;

static uint8_t *codeOf(const struct Module *In, uint32_t Block) {
  return (uint8_t *)(In->Base + Map->Addresses[Block]);
}

static const char *pathOf(const struct dl_phdr_info *Module) {
  return *Module->dlpi_name ? Module->dlpi_name : "/proc/self/exe";
}

static int prepareBreakpoints(struct dl_phdr_info *Module, size_t Size,
                              void *Data) {
  struct stat Own, Wanted;
  if (stat(pathOf(Module), &Own))
    return 0;
  for (int M = 0; M < MaxModules && Map->Modules[M].End; ++M) {
    if (stat(Map->Modules[M].Path, &Wanted) || Wanted.st_dev != Own.st_dev ||
        Wanted.st_ino != Own.st_ino)
      continue;
    struct Module Found = {Module->dlpi_addr, Map->Modules[M].Begin,
                           Map->Modules[M].End};
    uintptr_t Low = (uintptr_t)codeOf(&Found, Found.Begin) &
                    -(uintptr_t)getpagesize(),
              High = (uintptr_t)codeOf(&Found, Found.End - 1) + 1;
    if (!mprotect((void *)Low, High - Low, PROT_READ | PROT_WRITE | PROT_EXEC))
      Loaded[LoadedCount++] = Found;
    break;
  }
  return 0;
}

/// The program's own sanitizer runtime receives the calls that announce the
/// counters, so they are found by the name of their section.
static int findCounters(struct dl_phdr_info *Module, size_t Size, void *Data) {
  int Fd = open(pathOf(Module), O_RDONLY);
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
  Patches = mmap(NULL, sizeof *Patches, PROT_READ | PROT_WRITE,
                 MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (Patches != MAP_FAILED)
    dl_iterate_phdr(Map->Breakpoints ? prepareBreakpoints : findCounters, NULL);
}

static void toggle(const struct Module *In, uint32_t Block) {
  if (!Patches->IsSet[Block])
    Patches->Original[Block] = *codeOf(In, Block);
  Patches->IsSet[Block] ^= 1;
  *codeOf(In, Block) = Patches->IsSet[Block] ? Int3 : Patches->Original[Block];
}

void beginCoverage(void) {
  enum { Stride = 64 };
  for (const struct Module *In = Loaded; In < Loaded + LoadedCount && Map->IsOn;
       ++In)
    for (uint32_t From = In->Begin, To; From < In->End; From = To) {
      To = In->End - From < Stride ? In->End : From + Stride;
      if (!memcmp(Patches->IsSet + From, Map->IsWanted + From, To - From))
        continue;
      for (uint32_t I = From; I < To; ++I)
        if (Map->IsWanted[I] != Patches->IsSet[I])
          toggle(In, I);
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

void removeBreakpoints(void) {
  for (const struct Module *In = Loaded; In < Loaded + LoadedCount; ++In)
    for (uint32_t I = In->Begin; I < In->End; ++I)
      if (Patches->IsSet[I])
        toggle(In, I);
}

#ifdef __x86_64__
static int compareAddresses(const void *Left, const void *Right) {
  uint32_t A = *(const uint32_t *)Left, B = *(const uint32_t *)Right;
  return (A > B) - (A < B);
}

int takeBreakpoint(void *Context) {
  greg_t *Pc = &((ucontext_t *)Context)->uc_mcontext.gregs[REG_RIP];
  for (const struct Module *In = Loaded; In < Loaded + LoadedCount; ++In) {
    uint32_t Address = *Pc - 1 - In->Base;
    const uint32_t *Found =
        In->Base + Address != (uintptr_t)*Pc - 1
            ? NULL
            : bsearch(&Address, Map->Addresses + In->Begin, In->End - In->Begin,
                      sizeof Address, compareAddresses);
    if (!Found || !Patches->IsSet[Found - Map->Addresses])
      continue;
    uint32_t Block = Found - Map->Addresses;
    toggle(In, Block);
    Map->Counters[Block] = 1;
    --*Pc;
    return 1;
  }
  return 0;
}
#else
int takeBreakpoint(void *Context) { return 0; }
#endif
