#include "fuzzers/coverage/Blocks.h"

#include "fuzzers/coverage/MachineCode.h"
#include "harness/support/Files.h"
#include "harness/support/Text.h"
#include "harness/toolchain/Build.h"
#include "harness/toolchain/preload/CoverageMap.h"

namespace bpfhunt {

Expected<BlockTable> readBlockTable(const Toolchain &T) {
  BlockTable Table;
  std::unique_ptr<MachineCode> Code = MachineCode::read(T.Worker);
  if (!Code)
    return Table;
  std::string Path = T.Worker + ".functions";
  Expected<std::string> Text = readFile(Path);
  if (!Text)
    return Text.takeError();

  std::vector<uint32_t> &Addresses = Table.Addresses;
  for (StringRef Line : splitLines(*Text)) {
    SmallVector<StringRef, 5> Fields;
    Line.split(Fields, '\t');
    Fields.resize(5);
    auto Begin = static_cast<uint32_t>(Addresses.size());
    if (uint64_t At = 0, Size = 0;
        llvm::to_integer(Fields[0], At) && llvm::to_integer(Fields[1], Size))
      Code->addBlocks(At, At + Size, Addresses);
    if (Addresses.size() > Begin)
      Table.Functions.push_back({Fields[3].str(), Fields[4].str(),
                                 Fields[2].str(), Begin,
                                 static_cast<uint32_t>(Addresses.size())});
  }
  if (Addresses.empty() || Addresses.size() > CodeCounters ||
      !llvm::is_sorted(Addresses))
    return makeError("'" + Path +
                     "' is damaged; build or install bpfhunt again");
  Table.Modules = {{T.Worker, Addresses.size()}};
  Table.IsGeneric.resize(Addresses.size());
  return Table;
}

namespace {
enum class Part { Other, Generic, Backend };
} // namespace

static Part partOf(StringRef Symbol) {
  // The passes that rearrange blocks are where computed gotos go wrong.
  if (containsAny(Symbol, {"BPF", "BTFDebug", "BTFType", "BranchFolder",
                           "TailDuplicat", "MachineBlockPlacement"}))
    return Part::Backend;
  if (!Symbol.consume_front("_ZN4llvm") && !Symbol.consume_front("_ZNK4llvm"))
    return Part::Other;
  for (StringRef Class : {"12SelectionDAG", "16SelectionDAGISel",
                          "19SelectionDAGBuilder", "14TargetLowering"})
    if (Symbol.starts_with(Class))
      return Part::Generic;
  return Part::Other;
}

/// A linker keeps the functions of a source file together, and the files of a
/// library. So a function with no telling name belongs with the nearest
/// exported one before or after it. Even a stripped LLVM exports
/// LLVMInitializeBPFTarget and its kin. A block too many only costs memory.
static void addBlocksOf(const MachineCode &Code, BlockTable &Table) {
  std::vector<std::pair<uint64_t, Part>> Exported;
  llvm::DenseMap<uint64_t, Part> Named;
  for (const MachineCode::Symbol &S : Code.symbols()) {
    Part Own = partOf(S.Name);
    if (S.IsStrongGlobal)
      Exported.emplace_back(S.Address, Own);
    if (Own != Part::Other)
      Named[S.Address] = Own;
  }
  ArrayRef<uint64_t> Starts = Code.starts();
  size_t Next = 0;
  for (size_t I = 0; I + 1 < Starts.size(); ++I) {
    while (Next < Exported.size() && Exported[Next].first <= Starts[I])
      ++Next;
    Part Own = Named.lookup(Starts[I]);
    if (Own == Part::Other && Next && Next < Exported.size())
      Own = std::max(Exported[Next - 1].second, Exported[Next].second);
    if (Own == Part::Other)
      continue;
    Code.addBlocks(Starts[I], Starts[I + 1], Table.Addresses);
    if (Table.Addresses.size() > CodeCounters)
      Table.Addresses.resize(CodeCounters);
    Table.IsGeneric.resize(Table.Addresses.size(), Own == Part::Generic);
  }
}

Expected<BlockTable> locateBlocks(const Toolchain &T) {
  Expected<std::set<std::string>> Files =
      T.Worker.empty() ? filesOfBuild(T) : std::set{T.Worker};
  if (!Files)
    return Files.takeError();
  BlockTable Table;
  std::set<llvm::sys::fs::UniqueID> Seen;
  for (const std::string &Path : *Files) {
    llvm::sys::fs::UniqueID Id;
    if (Path == T.program("opt") || Path.size() >= MaxModulePath ||
        Table.Modules.size() == MaxModules ||
        llvm::sys::fs::getUniqueID(Path, Id) || !Seen.insert(Id).second)
      continue;
    std::unique_ptr<MachineCode> Code = MachineCode::read(Path);
    if (!Code)
      continue;
    if (Code->hasSanitizerCoverage())
      return BlockTable{.HasSanitizerCoverage = true};
    size_t Before = Table.Addresses.size();
    addBlocksOf(*Code, Table);
    if (Table.Addresses.size() > Before)
      Table.Modules.push_back({absolutePath(Path), Table.Addresses.size()});
  }
  return Table;
}

} // namespace bpfhunt
