#include "harness/toolchain/preload/Snapshot.h"

#include <limits.h>
#include <link.h>
#include <malloc.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
  MaxRegions = 256,
  /// Free heap that is kept mapped, so that most compiles never grow it.
  HeapReserveBytes = 32 << 20,
  /// The size and the links at the start of a free chunk.
  ChunkHeaderBytes = 32,
};

struct Region {
  char *Start;
  size_t Size;
};

/// These lie in a region themselves, so they are all set before the copy.
static struct Region Regions[MaxRegions];
static int RegionCount;
static char *Copy;
static void *HeapEnd;
static unsigned long long LibraryLoads;

static void addRegion(void *Start, size_t Size) {
  if (RegionCount < MaxRegions)
    Regions[RegionCount] = (struct Region){Start, Size};
  ++RegionCount;
}

static int addVariables(struct dl_phdr_info *Module, size_t Size, void *Data) {
  const ElfW(Phdr) *Begin = Module->dlpi_phdr,
                   *End = Begin + Module->dlpi_phnum;
  // The start of the writable segments becomes read-only after relocation.
  uintptr_t ReadOnlyEnd = 0;
  for (const ElfW(Phdr) *Segment = Begin; Segment != End; ++Segment)
    if (Segment->p_type == PT_GNU_RELRO)
      ReadOnlyEnd = Segment->p_vaddr + Segment->p_memsz;

  for (const ElfW(Phdr) *Segment = Begin; Segment != End; ++Segment) {
    uintptr_t Low = Segment->p_vaddr, High = Low + Segment->p_memsz;
    if (Low < ReadOnlyEnd)
      Low = ReadOnlyEnd;
    if (Segment->p_type == PT_LOAD && (Segment->p_flags & PF_W) && Low < High)
      addRegion((void *)(Module->dlpi_addr + Low), High - Low);
    if (Segment->p_type == PT_TLS && Module->dlpi_tls_data)
      addRegion(Module->dlpi_tls_data, Segment->p_memsz);
  }
  return 0;
}

static int readLibraryLoads(struct dl_phdr_info *Module, size_t Size,
                            void *Count) {
  *(unsigned long long *)Count = Module->dlpi_adds;
  return 1;
}

void keepHeapTogether(void) {
  mallopt(M_MMAP_THRESHOLD, HeapReserveBytes);
  mallopt(M_TRIM_THRESHOLD, INT_MAX);
}

static int addHeap(void) {
  char *volatile Reserve = malloc(HeapReserveBytes / 2);
  uintptr_t Address = (uintptr_t)Reserve;
  free(Reserve);

  struct mallinfo2 Heap = mallinfo2();
  HeapEnd = sbrk(0);
  char *Start = (char *)HeapEnd - Heap.arena;
  // A block with a mapping of its own would not be put back.
  if (Address - (uintptr_t)Start >= Heap.arena || Heap.hblks)
    return 0;
  // The top chunk, of keepcost bytes, holds nothing but its header.
  addRegion(Start, Heap.arena - Heap.keepcost + ChunkHeaderBytes);
  return 1;
}

void takeSnapshot(void) {
  dl_iterate_phdr(addVariables, NULL);
  dl_iterate_phdr(readLibraryLoads, &LibraryLoads);
  if (!addHeap() || RegionCount > MaxRegions)
    return;
  size_t Total = 0;
  for (int I = 0; I < RegionCount; ++I)
    Total += Regions[I].Size;
  char *Next = mmap(NULL, Total, PROT_READ | PROT_WRITE,
                    MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (Next == MAP_FAILED)
    return;
  Copy = Next;
  for (int I = 0; I < RegionCount; ++I)
    Next = mempcpy(Next, Regions[I].Start, Regions[I].Size);
}

int canRestoreSnapshot(void) {
  unsigned long long Loads;
  dl_iterate_phdr(readLibraryLoads, &Loads);
  return Copy && Loads == LibraryLoads;
}

void restoreSnapshot(void) {
  if (sbrk(0) != HeapEnd)
    brk(HeapEnd);
  // Most pages have not changed, and reading them keeps them shared.
  const size_t PageBytes = getpagesize();
  const char *Saved = Copy;
  for (int I = 0; I < RegionCount; ++I) {
    char *Live = Regions[I].Start, *End = Live + Regions[I].Size;
    for (size_t Size; Live != End; Live += Size, Saved += Size) {
      Size = PageBytes - (uintptr_t)Live % PageBytes;
      if (Size > (size_t)(End - Live))
        Size = End - Live;
      if (memcmp(Live, Saved, Size))
        memcpy(Live, Saved, Size);
    }
  }
}

void discardSnapshot(void) { Copy = NULL; }
