// What the case's undefined symbols are bound to: stand-ins, UBSan's handlers,
// and the few library functions that the host's compiler calls by itself.

#include "harness/machines/host/runner/Runner.h"
#include "harness/machines/interpreter/StandIn.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <utility>

namespace bpfhunt::runner {

static std::span<const Import> AllImports;
static StandIn Trace("");

uint64_t takeObserved() { return std::exchange(Trace, StandIn("")).result(); }

uint64_t helperStub(uint64_t Number) {
  for (const Import &I : AllImports)
    if (std::string_view(I.Name).starts_with(HelperPrefix) &&
        strtoul(I.Name + strlen(HelperPrefix), nullptr, 10) == Number)
      return I.Address;
  return 0;
}

const Import *importNear(uint64_t Address) {
  for (const Import &I : AllImports)
    if (Address - I.Address < StubBytes)
      return &I;
  return nullptr;
}

/// Each handler of UBSan is given a source location first.
[[noreturn]] static void reportCheck(std::string_view Check, uint64_t Data) {
  struct Location {
    const char *File;
    uint32_t Line, Column;
  };
  char Words[sizeof(Import::Name)] = {};
  Check = Check.substr(0, std::min(Check.find("_v1"), Check.find("_abort")));
  std::replace_copy(Check.begin(), Check.end(), Words, '_', ' ');
  report(UndefinedWord, "UBSan's check \"%s\" fails on line %u", Words,
         reinterpret_cast<const Location *>(Data)->Line);
  finish();
}

/// The import whose stub ran last.
static const Import *Called;

/// It reads as many arguments as any import has. Those that were not passed are
/// words of the caller's frame, and are not used.
template <typename... Words> static uint64_t callImport(Words... Passed) {
  const uint64_t Arguments[] = {Passed...};
  const Import *I = Called;
  constexpr std::string_view Handler = "__ubsan_handle_";
  std::string_view Name = I->Name;
  if (Name.starts_with(Handler))
    reportCheck(Name.substr(Handler.size()), Arguments[0]);
  if (!I->IsStandIn) {
    report(InexpressibleWord, "calls %s, which has no stand-in", I->Name);
    finish();
  }

  StandIn Value(Name);
  for (unsigned Index = 0; Index < I->ParameterCount; ++Index)
    Value.observe(I->Parameters[Index].observed(Arguments[Index]));
  Trace.observe(Value.result());
  markResultInitialized();
  return I->Result.isPointer() ? 0 : I->Result.inRegister(Value.result(), 0);
}

static void *findProvided(std::string_view Name) {
  using Wide = __int128;
  using UWide = unsigned __int128;
  const Provided Library[] = {
      provide("memcpy", memmove),
      provide("memmove", memmove),
      provide("memset", memset),
      provide(
          "__divti3", +[](Wide A, Wide B) { return A / B; }),
      provide(
          "__modti3", +[](Wide A, Wide B) { return A % B; }),
      provide(
          "__udivti3", +[](UWide A, UWide B) { return A / B; }),
      provide(
          "__umodti3", +[](UWide A, UWide B) { return A % B; }),
  };
  for (std::span<const Provided> Table : {{Library}, sanitizerFunctions()})
    for (const Provided &P : Table)
      if (P.Name == Name)
        return P.Address;
  return nullptr;
}

static char *emit(char *Code, std::string_view Opcode, const void *Operand) {
  Code = std::copy(Opcode.begin(), Opcode.end(), Code);
  memcpy(Code, &Operand, sizeof(Operand));
  return Code + sizeof(Operand);
}

void bindImports(std::span<const Import> Imports, char *Image, uint64_t Base) {
  constexpr std::string_view StoreRax = "\x48\xa3", MoveToRax = "\x48\xb8",
                             JumpToRax = "\xff\xe0";
  AllImports = Imports;
  for (const Import &I : Imports) {
    void *Target = findProvided(I.Name);
    char *Code = emit(Image + (I.Address - Base), MoveToRax, &I);
    Code = emit(Code, StoreRax, &Called);
    Code = emit(Code, MoveToRax,
                Target ? Target
                       : reinterpret_cast<void *>(
                             static_cast<AnyFunction *>(callImport)));
    std::copy(JumpToRax.begin(), JumpToRax.end(), Code);
  }
}

} // namespace bpfhunt::runner
