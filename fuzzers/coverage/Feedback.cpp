#include "fuzzers/coverage/Feedback.h"

#include "fuzzers/coverage/OutputFeatures.h"
#include "harness/toolchain/Covered.h"

namespace bpfhunt {

namespace {

/// Counts the features of what another compiler makes.
class ObservedCompiler : public Compiler {
public:
  ObservedCompiler(std::unique_ptr<Compiler> Inner,
                   std::vector<uint8_t> &Counters)
      : Inner(std::move(Inner)), Counters(Counters) {}

  Expected<Compilation> compile(const Case &C, const Limits &Limit) override {
    ++Compiles;
    Expected<Compilation> Result = Inner->compile(C, Limit);
    if (Result && Result->succeeded())
      forEachOutputFeature(Result->Product, [&](uint64_t Hash) {
        Counters[Hash % OutputCounters] = 1;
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
  std::vector<uint8_t> &Counters;
};

} // namespace

static constexpr StringRef MapFile = "coverage";

Expected<std::unique_ptr<Feedback>> Feedback::create(const Toolchain &T,
                                                     uint8_t Repeats) {
  std::unique_ptr<Feedback> Made(new Feedback(T));
  if (Error E = readBlockTable(T).moveInto(Made->Blocks))
    return E;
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
  Map.Breakpoints = Made->Blocks.Addresses.size();
  llvm::copy(Made->Blocks.Addresses, Map.Addresses);
  llvm::fill(Map.Repeats, Repeats);
  return Made;
}

CoverageMap &Feedback::map() const {
  return *reinterpret_cast<CoverageMap *>(Shared->getBufferStart());
}

Expected<std::unique_ptr<Compiler>> Feedback::createCompiler() {
  Expected<std::unique_ptr<Compiler>> Covered =
      createCoveredCompiler(T, Scratch->file(MapFile));
  if (!Covered)
    return Covered.takeError();
  return std::make_unique<ObservedCompiler>(std::move(*Covered), Output);
}

ArrayRef<uint8_t> Feedback::code() const {
  const CoverageMap &Map = map();
  return {Map.Counters, Map.Breakpoints ? Map.Breakpoints : CodeCounters};
}

void Feedback::clear() {
  std::fill_n(map().Counters, code().size(), 0);
  llvm::fill(Output, 0);
}

} // namespace bpfhunt
