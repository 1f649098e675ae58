#include "fuzzers/coverage/Blocks.h"

#include "harness/support/Files.h"
#include "harness/support/Text.h"
#include "harness/toolchain/preload/CoverageMap.h"

#include "llvm/ADT/StringExtras.h"

namespace bpfhunt {

#ifdef __x86_64__
static constexpr bool HasBreakpoints = true;
#else
static constexpr bool HasBreakpoints = false;
#endif

Expected<BlockTable> readBlockTable(const Toolchain &T) {
  BlockTable Table;
  if (T.Worker.empty() || !HasBreakpoints)
    return Table;
  std::string Path = T.Worker + ".blocks";
  Expected<std::string> Text = readFile(Path);
  if (!Text)
    return Text.takeError();

  std::vector<uint64_t> &Addresses = Table.Addresses;
  bool Broken = false;
  for (StringRef Line : splitLines(*Text)) {
    SmallVector<StringRef, 4> Fields;
    Line.split(Fields, '\t');
    Fields.resize(4);
    auto Begin = static_cast<uint32_t>(Addresses.size());
    for (StringRef Word : llvm::split(Fields[3], ' '))
      Broken |= Word.getAsInteger(16, Addresses.emplace_back());
    Table.Functions.push_back({Fields[0].str(), Fields[1].str(),
                               Fields[2].str(), Begin,
                               static_cast<uint32_t>(Addresses.size())});
  }
  if (Broken || Addresses.empty() || Addresses.size() > MaxBreakpoints ||
      !llvm::is_sorted(Addresses))
    return makeError("'" + Path +
                     "' is damaged; build or install bpfhunt again");
  return Table;
}

} // namespace bpfhunt
