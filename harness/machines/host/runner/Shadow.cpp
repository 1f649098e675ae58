// The runtime of -fsanitize=kernel-memory. The instrumented code tracks which
// bits are uninitialized, and asks here where their shadow is. Since it asks
// for every access, this is also where bounds are checked.

#include "harness/machines/host/runner/Runner.h"

#include <algorithm>
#include <cstring>

namespace bpfhunt::runner {

static constexpr uint64_t StackBytes = 8 << 20, MaxRecordBytes = 4096;
static constexpr uint64_t MaxAccesses = 50'000'000;

namespace {
/// The image or the stack. The arrays have an entry for each byte.
struct Area {
  uint64_t Base = 0, Size = 0;
  char *Shadow = nullptr;
  char *Origin = nullptr;
  char *IsConstant = nullptr;
  /// The bytes from here to the end of its object; 0 outside all objects.
  uint32_t *Room = nullptr;

  void reserveAt(uint64_t Address, uint64_t Bytes) {
    // Origins are written in aligned words, which may overhang.
    *this = {Address,
             Bytes,
             reserve(Bytes),
             reserve(Bytes + 8),
             reserve(Bytes),
             reinterpret_cast<uint32_t *>(reserve(Bytes * sizeof(*Room)))};
  }
  bool holds(uint64_t Address) const { return Address - Base < Size; }
  void addObject(uint64_t Address, uint64_t Bytes, bool Initialized) {
    uint64_t Offset = Address - Base;
    memset(Shadow + Offset, Initialized ? 0 : ~0, Bytes);
    for (uint64_t I = 0; I < Bytes; ++I)
      Room[Offset + I] = Bytes - I;
  }
};

/// As `struct kmsan_context_state`.
struct Context {
  char Parameters[800];
  char Result[800];
  char Rest[2416];
};

struct Metadata {
  char *Shadow;
  char *Origin;
};
} // namespace

static Area Image, Stack;
alignas(8) static Context State;
static uint64_t Accesses;
/// No object of the stack lies below this.
static uint64_t LowestObject;
/// Whether the running function has yet to announce a variable.
static bool InPrologue;

void reserveShadow(const Job &J, uint64_t StackTop) {
  Image.reserveAt(J.Base, J.ImageBytes);
  Stack.reserveAt(StackTop - StackBytes, StackBytes);
  LowestObject = StackTop;
}

void resetShadow(std::span<const Object> Objects) {
  State = {};
  Accesses = 0;
  for (const Object &O : Objects) {
    Image.addObject(O.Address, O.Size, /*Initialized=*/true);
    memset(Image.IsConstant + (O.Address - Image.Base), !O.Writable, O.Size);
  }
}

uint64_t accessCount() { return Accesses; }

void markResultInitialized() { memset(State.Result, 0, sizeof(uint64_t)); }

[[noreturn]] static void reportUndefined(const char *What) {
  report(UndefinedWord, "%s", What);
  finish();
}

void requireResultInitialized(uint64_t Mask) {
  uint64_t Uninitialized;
  memcpy(&Uninitialized, State.Result, sizeof(Uninitialized));
  if (Uninitialized & Mask)
    reportUndefined("the result is uninitialized, or a return is missing");
}

/// The callee announces a record that is passed on the stack only by writing
/// its shadow, with no size. It is taken to reach the next object.
static void adoptRecord(uint64_t Address) {
  uint64_t Offset = Address - Stack.Base, Bytes = 0;
  while (Bytes < MaxRecordBytes && Offset + Bytes < Stack.Size &&
         !Stack.Room[Offset + Bytes])
    ++Bytes;
  Stack.addObject(Address, Bytes, /*Initialized=*/true);
  LowestObject = std::min(LowestObject, Address);
}

static Metadata access(uint64_t Address, uint64_t Bytes, bool Write) {
  if (++Accesses > MaxAccesses) {
    report(InexpressibleWord, "runs too long");
    finish();
  }
  Area &In = Image.holds(Address) ? Image : Stack;
  uint64_t Offset = Address - In.Base;
  bool IsDead = &In == &Stack && Address < reinterpret_cast<uint64_t>(
                                               __builtin_frame_address(0));
  if (!In.holds(Address) || IsDead)
    reportUndefined("an access to no living object");
  if (&In == &Stack && InPrologue && Write && !In.Room[Offset])
    adoptRecord(Address);
  if (In.Room[Offset] < Bytes) {
    if (const Import *Extern = importNear(Address)) {
      report(InexpressibleWord, "uses the extern variable %s", Extern->Name);
      finish();
    }
    reportUndefined("an access beyond the end of a variable or an argument");
  }
  if (Write && In.IsConstant[Offset])
    reportUndefined("a store to a constant");
  return {In.Shadow + Offset, In.Origin + (Offset & ~3)};
}

template <unsigned Bytes, bool Write> static Metadata fixed(uint64_t Address) {
  return access(Address, Bytes, Write);
}
template <bool Write> static Metadata sized(uint64_t Address, uint64_t Bytes) {
  return access(Address, Bytes, Write);
}

/// Each function starts with this call, so what lay below it is gone.
static Context *enterFunction() {
  auto Frame = *static_cast<uint64_t *>(__builtin_frame_address(0));
  if (Stack.holds(Frame) && LowestObject < Frame) {
    std::fill(Stack.Room + (LowestObject - Stack.Base),
              Stack.Room + (Frame - Stack.Base), 0);
    LowestObject = Frame;
  }
  InPrologue = true;
  return &State;
}

template <bool Initialized>
static void addVariable(uint64_t Address, uint64_t Bytes) {
  InPrologue = false;
  if (!Stack.holds(Address) || !Stack.holds(Address + Bytes)) {
    report(InexpressibleWord, "needs too much stack");
    finish();
  }
  Stack.addObject(Address, Bytes, Initialized);
  LowestObject = std::min(LowestObject, Address);
}

static void *checkedMove(char *To, const char *From, uint64_t Bytes) {
  if (Bytes) {
    memmove(access(uint64_t(To), Bytes, true).Shadow,
            access(uint64_t(From), Bytes, false).Shadow, Bytes);
    Accesses += Bytes;
  }
  markResultInitialized();
  return memmove(To, From, Bytes);
}

static void *checkedCopy(char *To, const char *From, uint64_t Bytes) {
  if (To != From && To < From + Bytes && From < To + Bytes)
    reportUndefined("a copy between overlapping objects");
  return checkedMove(To, From, Bytes);
}

static void markStored(uint64_t Address, uint64_t Bytes) {
  if (Bytes)
    memset(access(Address, Bytes, true).Shadow, 0, Bytes);
}

static void *checkedFill(char *To, int Value, uint64_t Bytes) {
  markStored(uint64_t(To), Bytes);
  Accesses += Bytes;
  markResultInitialized();
  return memset(To, Value, Bytes);
}

static void warn() { reportUndefined("a use of an uninitialized value"); }

static uint32_t keepOrigin(uint32_t Origin) { return Origin; }

std::span<const Provided> sanitizerFunctions() {
  static const Provided Functions[] = {
      provide("__msan_metadata_ptr_for_load_1", fixed<1, false>),
      provide("__msan_metadata_ptr_for_load_2", fixed<2, false>),
      provide("__msan_metadata_ptr_for_load_4", fixed<4, false>),
      provide("__msan_metadata_ptr_for_load_8", fixed<8, false>),
      provide("__msan_metadata_ptr_for_load_n", sized<false>),
      provide("__msan_metadata_ptr_for_store_1", fixed<1, true>),
      provide("__msan_metadata_ptr_for_store_2", fixed<2, true>),
      provide("__msan_metadata_ptr_for_store_4", fixed<4, true>),
      provide("__msan_metadata_ptr_for_store_8", fixed<8, true>),
      provide("__msan_metadata_ptr_for_store_n", sized<true>),
      provide("__msan_get_context_state", enterFunction),
      provide("__msan_poison_alloca", addVariable<false>),
      provide("__msan_unpoison_alloca", addVariable<true>),
      provide("__msan_instrument_asm_store", markStored),
      provide("__msan_memcpy", checkedCopy),
      provide("__msan_memmove", checkedMove),
      provide("__msan_memset", checkedFill),
      provide("__msan_chain_origin", keepOrigin),
      provide("__msan_warning", warn),
  };
  return Functions;
}

} // namespace bpfhunt::runner
