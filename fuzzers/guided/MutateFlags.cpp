#include "fuzzers/guided/MutateFlags.h"

#include "harness/case/FlagGroups.h"

namespace bpfhunt {

static constexpr unsigned MaxAdded = 4;

/// The backend's own switches, and thresholds that let a small function take
/// the paths of a large one. -bpf-disable-trap-unreachable is left out, because
/// it asks for functions that run off their end.
static constexpr StringRef LlvmOptions[] = {
    "-bpf-disable-avoid-speculation",
    "-bpf-disable-serialize-icmp",

    "-bpf-expand-memcpy-in-order",
    "-bpf-min-jump-table-entries=2",
    "-disable-bpf-peephole",
    "-disable-bswap",
    "-disable-gotol",
    "-disable-ldsx",
    "-disable-movsx",
    "-disable-storeimm",
    "-gotol-abs-low-bound=1",
    "-tail-dup-size=12",
    "-tail-dup-pred-size=1",
    "-tail-merge-size=1",
    "-tail-merge-threshold=2",
};

static constexpr StringRef TargetFeatures[] = {"+dwarfris",
                                               "+allows-misaligned-mem-access"};

static constexpr StringRef CodeFlags[] = {
    "-fPIC",
    "-falign-functions=64",
    "-falign-loops=32",
    "-fasynchronous-unwind-tables",
    "-fcommon",
    "-femit-all-decls",
    "-ffine-grained-bitfield-accesses",
    "-ffreestanding",
    "-fkeep-persistent-storage-variables",
    "-fmerge-all-constants",
    "-fno-builtin",
    "-fno-delete-null-pointer-checks",
    "-fno-inline",
    "-fno-jump-tables",
    "-fno-strict-aliasing",
    "-fno-unique-section-names",
    "-fno-unroll-loops",
    "-fno-zero-initialized-in-bss",
    "-fstack-protector-all",
    "-fstack-size-section",
    "-ftrapv",
    "-ftrivial-auto-var-init=pattern",
    "-ftrivial-auto-var-init=zero",
    "-fvisibility=hidden",
    "-fwrapv",
};

static constexpr StringRef DebugFlags[] = {
    "-fdebug-info-for-profiling",
    "-fdebug-macro",
    "-fextend-variable-liveness",
    "-fno-eliminate-unused-debug-types",
    "-fstandalone-debug",
    "-gdwarf-aranges",
    "-gembed-source",
    "-glldb",
    "-gno-column-info",
    "-gstrict-dwarf",
};

static bool hasFlag(const Command &Stage, const std::string &Word) {
  Flag Wanted(Word);
  return llvm::any_of(groupFlags(Stage.Flags), [&](FlagGroup Group) {
    return Flag(Group).Name == Wanted.Name;
  });
}

static void addFlag(Case &C, Choices &Dice) {
  Command &First = C.Pipeline.front(), &Last = C.Pipeline.back();
  bool IsC = C.Lang == Language::C;
  enum { Option, Feature, Code, Debug };
  size_t Kind = Dice.weighted(
      {5, 1, IsC ? 6U : 0, IsC && C.options().HasDebugInfo ? 3U : 0});
  if (Kind == Option) {
    std::string Word = Dice.pick(LlvmOptions).str();
    for (Command &Stage : C.Pipeline)
      if (!hasFlag(Stage, Word))
        addLlvmOption(Stage, Word);
  } else if (Kind == Feature && Last.Program == Tool::Clang) {
    addCc1Option(Last, "-target-feature");
    addCc1Option(Last, Dice.pick(TargetFeatures));
  } else if (Kind == Feature) {
    Last.Flags.push_back(("-mattr=" + Dice.pick(TargetFeatures)).str());
  } else if (std::string Word =
                 (Kind == Code ? Dice.pick(CodeFlags) : Dice.pick(DebugFlags))
                     .str();
             !hasFlag(First, Word)) {
    First.Flags.push_back(Word);
  }
}

Case withMoreFlags(Case C, Choices &Dice) {
  for (uint64_t Left = Dice.between(1, MaxAdded); Left--;)
    addFlag(C, Dice);
  // Some switches turn off what the backend does for the verifier's sake.
  C.MustLoad = false;
  return C;
}

} // namespace bpfhunt
