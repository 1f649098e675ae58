#include "fuzzers/coverage/Feedback.h"

#include "fuzzers/coverage/OutputFeatures.h"
#include "harness/toolchain/Covered.h"

namespace bpfhunt {

/// Notes the features of what another compiler makes.
class Feedback::ObservedCompiler : public Compiler {
public:
  ObservedCompiler(std::unique_ptr<Compiler> Inner, Feedback &Owner)
      : Inner(std::move(Inner)), Owner(Owner) {}

  Expected<Compilation> compile(const Case &C, const Limits &Limit) override {
    ++Compiles;
    Expected<Compilation> Result = Inner->compile(C, Limit);
    if (Owner.map().IsOn && Result && Result->succeeded())
      forEachOutputFeature(Result->Product, [&](uint64_t Hash) {
        Owner.Output.push_back(CodeCounters + Hash % OutputFeatures);
      });
    return Result;
  }
  Expected<Compilation> compilePerturbed(const Case &C,
                                         const Limits &Limit) override {
    ++Compiles;
    return Inner->compilePerturbed(C, Limit);
  }
  const Toolchain &toolchain() const override { return Inner->toolchain(); }

private:
  std::unique_ptr<Compiler> Inner;
  Feedback &Owner;
};

static constexpr StringRef MapFile = "coverage";

Expected<std::unique_ptr<Feedback>> Feedback::create(const BlockTable &Blocks) {
  auto Made = std::make_unique<Feedback>();
  if (Error E = ScratchFolder::create().moveInto(Made->Scratch))
    return E;
  std::string Path = Made->Scratch->file(MapFile);
  if (Error E = writeFile(Path, std::string(sizeof(CoverageMap), '\0')))
    return E;
  auto Mapped = llvm::WriteThroughMemoryBuffer::getFile(Path);
  if (!Mapped)
    return makeError("cannot map '" + Path +
                     "': " + Mapped.getError().message());
  Made->Shared = std::move(*Mapped);

  CoverageMap &Map = Made->map();
  Made->Seen.resize(Map.Breakpoints = Blocks.Addresses.size());
  llvm::copy(Blocks.Addresses, Map.Addresses);
  std::fill_n(Map.IsWanted, Map.Breakpoints, 1);
  for (auto [Index, Module] : llvm::enumerate(Blocks.Modules)) {
    llvm::copy(Module.Path, Map.Modules[Index].Path);
    Map.Modules[Index].Begin = Index ? Map.Modules[Index - 1].End : 0;
    Map.Modules[Index].End = Module.End;
  }
  return Made;
}

CoverageMap &Feedback::map() const {
  return *reinterpret_cast<CoverageMap *>(Shared->getBufferStart());
}

llvm::MutableArrayRef<uint8_t> Feedback::counters() const {
  return {map().Counters, Seen.empty() ? CodeCounters : Seen.size()};
}

Expected<std::unique_ptr<Compiler>>
Feedback::createCompiler(const Toolchain &T) {
  Expected<std::unique_ptr<Compiler>> Covered =
      createCoveredCompiler(T, Scratch->file(MapFile));
  if (!Covered)
    return Covered.takeError();
  return std::make_unique<ObservedCompiler>(std::move(*Covered), *this);
}

void Feedback::start() {
  llvm::fill(counters(), 0);
  map().IsOn = true;
}

std::vector<Signal> Feedback::stop(uint8_t Weight) {
  map().IsOn = false;
  std::vector<Signal> Signals = std::exchange(Output, {});
  llvm::sort(Signals);
  Signals.erase(llvm::unique(Signals), Signals.end());
  // Nearly all are zero, and the map has whole words.
  const uint8_t *Counters = counters().data();
  for (Signal Word = 0; Word < counters().size(); Word += sizeof(uint64_t)) {
    if (!llvm::support::endian::read64le(Counters + Word))
      continue;
    for (Signal Block = Word; Block < Word + sizeof(uint64_t); ++Block) {
      if (!Counters[Block])
        continue;
      Signals.push_back(Block);
      if (Block < Seen.size() && (Seen[Block] += Weight) >= Sightings)
        map().IsWanted[Block] = false;
    }
  }
  return Signals;
}

} // namespace bpfhunt
