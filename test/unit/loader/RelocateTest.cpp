// Our relocation beside libbpf's own, on generated and on chosen programs.

#include "harness/machines/loader/Relocate.h"
#include "generators/Generator.h"
#include "harness/toolchain/Probes.h"
#include "test/unit/Testing.h"
#include "test/unit/code/Assemble.h"

#include <bpf/btf.h>
#include <bpf/libbpf.h>

// libbpf relocates only while it loads into a kernel, so this calls the parts
// of its static library directly. Structures that only libbpf reads are opaque.
extern "C" {
struct Candidate {
  const ::btf *Types;
  uint32_t Id;
};
struct Candidates {
  Candidate *All;
  int Count;
};
struct Opaque {
  uint64_t Words[1024];
};
// NOLINTBEGIN(readability-identifier-naming)
size_t bpf_core_essential_name_len(const char *);
int bpf_core_add_cands(Candidate *, size_t, const ::btf *, const char *, int,
                       Candidates *);
int bpf_core_calc_relo_insn(const char *, const bpf_core_relo *, int,
                            const ::btf *, Candidates *, Opaque *, Opaque *);
int bpf_core_patch_insn(const char *, char *, int, const bpf_core_relo *, int,
                        const Opaque *);
// NOLINTEND(readability-identifier-naming)
}

namespace bpfhunt {

using Fate = Relocated::Ending;
using LibbpfTypes = std::unique_ptr<::btf, decltype(&btf__free)>;

static LibbpfTypes forLibbpf(Artifacts &Made) {
  StringRef Bytes = Made.object()->findSection(".BTF")->Data;
  return {btf__new(Bytes.data(), Bytes.size()), btf__free};
}

static Fate relocateByLibbpf(const btf::CoreRecord &R, ::btf *Local,
                             const ::btf *Target, std::string &Code) {
  constexpr int32_t PoisonCall = 0xbad2310;
  bpf_core_relo Record{0, R.Root,
                       uint32_t(btf__find_str(Local, R.Access.str().c_str())),
                       bpf_core_relo_kind(R.Kind)};
  const char *Name =
      btf__name_by_offset(Local, btf__type_by_id(Local, R.Root)->name_off);
  Candidate Root{Local, R.Root};
  Candidates Found{};
  Opaque Scratch, Value;
  bool Fails =
      (*Name && bpf_core_add_cands(&Root, bpf_core_essential_name_len(Name),
                                   Target, "", 1, &Found)) ||
      bpf_core_calc_relo_insn("", &Record, 0, Local, &Found, &Scratch,
                              &Value) ||
      bpf_core_patch_insn("", Code.data(), 0, &Record, 0, &Value);
  free(Found.All);
  Instruction After = decodeInstruction(Code.data(), true);
  return Fails                                       ? Fate::Refused
         : After.isCall() && After.Imm == PoisonCall ? Fate::Poisoned
                                                     : Fate::Patched;
}

/// Counts how each relocation of \p C ends.
static void compare(const Case &C, std::map<Fate, unsigned> &Counts) {
  libbpf_set_print(nullptr);
  Artifacts Local(C, judgeOn(22).compiler());
  Case Moved = C;
  Moved.Pipeline[0].Flags.push_back("-DMOVED");
  Artifacts &Target = Local.variant(Moved);
  if (!Local.btf() || !Target.btf() || Local.btf()->Relocations.empty())
    return;
  LibbpfTypes From = forLibbpf(Local), To = forLibbpf(Target);
  for (const btf::CoreRecord &R : Local.btf()->Relocations) {
    std::string Theirs = Local.object()
                             ->sections()[R.At.Section]
                             .Data.substr(R.At.Offset, 2 * SlotBytes)
                             .str();
    std::vector<Instruction> Slots = decodeInstructions(Theirs, true);
    Relocated Ours = relocate(R, *Local.btf(), *Target.btf(), true, Slots);
    ++Counts[Ours.End];
    if (Ours.End == Fate::Incomparable)
      continue;
    std::string Where = formatv("{0} {1} at {2}: {3}\n{4}", nameOf(R.Kind),
                                R.Access, R.At.print(), Ours.Reason, C.text());
    ASSERT_EQ(Ours.End, relocateByLibbpf(R, From.get(), To.get(), Theirs))
        << Where;
    if (Ours.End == Fate::Patched)
      ASSERT_EQ(assemble(Slots), Theirs) << Where;
  }
}

TEST(Relocate, AgreesWithLibbpfOnGeneratedPrograms) {
  Capabilities Supported = must(probeAll(judgeOn(22).toolchain()));
  const Family &Core = *must(selectFamilies({"core"}, Supported)).front();
  std::map<Fate, unsigned> Counts;
  for (uint64_t Seed = 0; Counts[Fate::Patched] < 1500 && !HasFailure();
       ++Seed) {
    ASSERT_LT(Seed, 20'000U);
    Choices Source = Choices::fromSeed(Seed);
    // This libbpf reads instructions and bitfields in the host's byte order.
    if (Case C = must(Core.Generate(Source, Supported)).Input;
        !C.Relocate.empty() && !C.options().IsBigEndian)
      compare(C, Counts);
  }
  EXPECT_LT(Counts[Fate::Incomparable] * 20, Counts[Fate::Patched]);
}

TEST(Relocate, AgreesWithLibbpfAtTheEdges) {
  constexpr StringRef Types = R"(
    #pragma clang attribute push(__attribute__((preserve_access_index)), apply_to = record)
    #ifdef MOVED
    #define HERE(...)
    #define THERE(...) __VA_ARGS__
    #else
    #define HERE(...) __VA_ARGS__
    #define THERE(...)
    #endif
    struct s { THERE(long added;) int a, at[4]; HERE(int gone; int shrinks;) THERE(short shrinks;) int open[]; };
    struct lone___v1 { THERE(long added;) int a; };
    struct s___v1 { int a; };
    struct s keep;
    enum e { Small = 1, High = 0x80000000u };
    #pragma clang attribute pop
    #define INFO __builtin_preserve_field_info
  )";
  const std::pair<StringRef, Fate> Samples[] = {
      {"((struct lone___v1 *)p)->a", Fate::Patched},
      {"p->open[70]", Fate::Patched},
      {"INFO(p->at[1], 1)", Fate::Patched},
      {"INFO(p->at[1], 2)", Fate::Patched},
      {"THERE(0) HERE(p->gone)", Fate::Poisoned},
      {"p->shrinks", Fate::Poisoned},
      {"((struct s___v1 *)p)->a", Fate::Refused},
      {"p[-1].a", Fate::Refused},
      {"p->at[4]", Fate::Refused},
      {"INFO(p->at[1], 3)", Fate::Refused},
      {"INFO(p->at[1], 4)", Fate::Refused},
      {"__builtin_preserve_enum_value(*(enum e *)High, 1)", Fate::Refused},
      {"INFO(((struct { int a; } *)p)->a, 0)", Fate::Refused}};
  for (auto [Value, Wanted] : Samples) {
    std::map<Fate, unsigned> Counts;
    compare(must(parseCase(
                (Types + "long f(struct s *p) { return " + Value + "; }").str(),
                Language::C)),
            Counts);
    EXPECT_THAT(Counts, testing::ElementsAre(std::pair(Wanted, 1U)))
        << Value.str();
  }
}

} // namespace bpfhunt
