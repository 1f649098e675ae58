// Loads the programs of an object with libbpf, and gives the verifier's answer
// for each of them.

#include "harness/machines/kernel/init/Jobs.h"

#include <bpf/btf.h>
#include <bpf/libbpf.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
  LogBytes = 8 << 20,
  /// The verifier's log level that lists the path to its complaint.
  LogPath = 1,
  /// A rejection is repeated for its path only if it took fewer instructions.
  MaxTracedInstructions = 50000,
  MaxSaidLines = 60,
  /// The verifier does not look at the size of a map, and a large one is slow
  /// to make. This is a valid size for a ring buffer too.
  MaxEntries = 4096,
};

// libbpf parses the kernel's BTF anew for each object that needs it, which
// takes most of a load's time. The linker sends its calls here.
// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
static struct btf *KernelTypes;
struct btf *__real_btf__load_vmlinux_btf(void);
void __real_btf__free(struct btf *Types);

struct btf *__wrap_btf__load_vmlinux_btf(void) {
  return KernelTypes ?: (KernelTypes = __real_btf__load_vmlinux_btf());
}

void __wrap_btf__free(struct btf *Types) {
  if (Types != KernelTypes)
    __real_btf__free(Types);
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

/// What libbpf has warned of since the object was opened.
static char Warnings[4096];

static int noteWarning(enum libbpf_print_level Level, const char *Format,
                       va_list Arguments) {
  size_t Used = strlen(Warnings);
  return Level == LIBBPF_WARN
             ? vsnprintf(Warnings + Used, sizeof Warnings - Used, Format,
                         Arguments)
             : 0;
}

/// Says the last lines of \p Text, each after \p Label.
static void sayLines(const char *Label, const char *Text) {
  const char *Line = Text + strlen(Text);
  for (int Lines = 0; Line > Text; --Line)
    if (Line[-1] == '\n' && ++Lines > MaxSaidLines)
      break;
  while (*Line) {
    int Length = (int)strcspn(Line, "\n");
    say("%s %.*s\n", Label, Length, Line);
    Line += Length + (Line[Length] != '\0');
  }
}

static void sayRefusal(int Code) {
  if (Code == ENOMEM)
    say("end the guest is out of memory\n");
  else if (Code == EFAULT)
    say("end the kernel has an internal error\n");
  else
    sayLines("refused", *Warnings ? Warnings : strerror(Code));
}

/// Does for the maps what the object's own loader would have to.
static void settleMaps(struct bpf_object *Object) {
  struct bpf_map *Map;
  bpf_object__for_each_map(Map, Object) {
    bpf_map__set_pin_path(Map, NULL);
    uint32_t Entries = bpf_map__max_entries(Map);
    switch (bpf_map__type(Map)) {
    case BPF_MAP_TYPE_ARRAY:
    case BPF_MAP_TYPE_PERCPU_ARRAY:
    case BPF_MAP_TYPE_PROG_ARRAY:
    case BPF_MAP_TYPE_ARRAY_OF_MAPS:
    case BPF_MAP_TYPE_HASH_OF_MAPS:
      // Constant keys and initial values have to stay in range.
      if (!Entries)
        bpf_map__set_max_entries(Map, 1);
      break;
    case BPF_MAP_TYPE_HASH:
    case BPF_MAP_TYPE_PERCPU_HASH:
    case BPF_MAP_TYPE_LRU_HASH:
    case BPF_MAP_TYPE_LRU_PERCPU_HASH:
    case BPF_MAP_TYPE_STACK_TRACE:
    case BPF_MAP_TYPE_RINGBUF:
      if (!Entries || Entries > MaxEntries)
        bpf_map__set_max_entries(Map, MaxEntries);
      break;
    default:
      break;
    }
  }
}

struct bpf_object *openObject(struct Part File) {
  LIBBPF_OPTS(bpf_object_open_opts, Options, .object_name = "case");
  Warnings[0] = '\0';
  struct bpf_object *Object =
      bpf_object__open_mem(File.Bytes, File.Size, &Options);
  if (!Object)
    return NULL;
  Warnings[0] = '\0';
  settleMaps(Object);
  return Object;
}

static unsigned long processedIn(const char *Log) {
  static const char Mark[] = "\nprocessed ";
  const char *Found = strstr(Log, Mark);
  return Found ? strtoul(Found + strlen(Mark), NULL, 10) : 0;
}

/// Says the path on which the program at \p Place is rejected.
static void traceProgram(struct Part File, size_t Place, char *Log) {
  struct bpf_object *Object = openObject(File);
  struct bpf_program *Program;
  size_t Index = 0;
  if (!Object)
    return;
  bpf_object__for_each_program(Program, Object) {
    bpf_program__set_autoload(Program, Index++ == Place);
    bpf_program__set_log_buf(Program, Log, LogBytes);
    bpf_program__set_log_level(Program, LogPath);
  }
  bpf_object__load(Object);
  bpf_object__close(Object);
  sayLines("trace", Log);
}

struct Attempt {
  struct bpf_program *Program;
  /// Null if the program is not to be loaded.
  char *Log;
};

/// Prepares the programs from place \p First on. Returns how many the object
/// has in all.
static size_t choosePrograms(struct bpf_object *Object, size_t First,
                             struct Attempt **All) {
  struct bpf_program *Program;
  size_t Count = 0;
  bpf_object__for_each_program(Program, Object) {
    bool IsTyped = bpf_program__type(Program) != BPF_PROG_TYPE_UNSPEC;
    if (!IsTyped && !First)
      say("untyped %s\n", bpf_program__name(Program));
    // A section that starts with '?' is for the object's loader to turn on.
    if (!IsTyped || Count < First)
      bpf_program__set_autoload(Program, false);
    char *Log = bpf_program__autoload(Program) ? calloc(1, LogBytes) : NULL;
    if (Log) {
      bpf_program__set_log_buf(Program, Log, LogBytes);
      bpf_program__set_log_level(Program, LogStatistics);
    }
    *All = reallocarray(*All, Count + 1, sizeof **All);
    (*All)[Count++] = (struct Attempt){Program, Log};
  }
  return Count;
}

/// libbpf stops at the first rejection. Returns the place of the program to go
/// on with, or 0 if there is none.
static size_t loadFrom(struct Part File, size_t First) {
  struct bpf_object *Object = openObject(File);
  if (!Object) {
    sayRefusal(errno);
    return 0;
  }
  struct bpf_map *Map;
  bpf_object__for_each_map(Map, Object) {
    if (!First)
      say("map %d %u %u %u %s\n", bpf_map__type(Map), bpf_map__key_size(Map),
          bpf_map__value_size(Map), bpf_map__max_entries(Map),
          bpf_map__name(Map));
  }
  struct Attempt *All = NULL;
  size_t Count = choosePrograms(Object, First, &All), Next = 0;
  bool HasAny = false;
  for (size_t I = 0; I < Count; ++I)
    HasAny |= All[I].Log != NULL;
  int Failure = HasAny ? -bpf_object__load(Object) : 0;

  // The programs are loaded in order, so only the last that has a log can have
  // failed.
  size_t Last = 0;
  bool AllWereTried = true;
  for (size_t I = 0; I < Count; ++I)
    if (All[I].Log && *All[I].Log)
      Last = I;
    else if (All[I].Log)
      AllWereTried = false;
  for (size_t I = 0; I < Count; ++I) {
    char *Log = All[I].Log;
    if (Log && *Log) {
      bool IsRejected = Failure && Failure != ENOMEM && Failure != EFAULT &&
                        Failure != ENOSPC && I == Last && *lastComplaint(Log);
      say("%s %lu %d %s\n", IsRejected ? "rejected" : "accepted",
          processedIn(Log), bpf_program__type(All[I].Program),
          bpf_program__name(All[I].Program));
      if (IsRejected) {
        Next = I + 1;
        sayLines("log", Log);
        if (processedIn(Log) < MaxTracedInstructions)
          traceProgram(File, I, Log);
      }
    }
    free(Log);
  }
  // An array of programs cannot be filled with one that was left out.
  if (Failure && !Next && !(First && AllWereTried))
    sayRefusal(Failure);
  free(All);
  bpf_object__close(Object);
  return Next < Count ? Next : 0;
}

void loadPrograms(struct Part Object) {
  libbpf_set_print(noteWarning);
  for (size_t Next = 0; (Next = loadFrom(Object, Next));)
    continue;
}
