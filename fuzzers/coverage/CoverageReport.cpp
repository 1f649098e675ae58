#include "fuzzers/coverage/CoverageReport.h"

#include "harness/support/Text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/JSON.h"

#include <map>

namespace bpfhunt {

namespace {

struct Share {
  size_t Blocks = 0;
  size_t Reached = 0;

  void add(const Share &Other) {
    Blocks += Other.Blocks;
    Reached += Other.Reached;
  }
};

struct SourceFile {
  StringRef Library;
  Share Total;
  std::vector<const BackendFunction *> Functions;
};

} // namespace

static Share shareOf(ArrayRef<uint8_t> Reached) {
  return {Reached.size(), Reached.size() - llvm::count(Reached, 0)};
}

static Share shareOf(const BackendFunction &F, ArrayRef<uint8_t> Reached) {
  return shareOf(Reached.slice(F.Begin, F.End - F.Begin));
}

static std::map<StringRef, SourceFile> bySource(const BlockTable &Table,
                                                ArrayRef<uint8_t> Reached) {
  std::map<StringRef, SourceFile> Files;
  for (const BackendFunction &F : Table.Functions) {
    SourceFile &File = Files[F.Source];
    File.Library = F.Library;
    File.Total.add(shareOf(F, Reached));
    File.Functions.push_back(&F);
  }
  return Files;
}

/// Without parameters and namespaces.
static std::string nameOf(const BackendFunction &F) {
  llvm::ItaniumPartialDemangler Parts;
  if (Parts.partialDemangle(F.Symbol.c_str()) || !Parts.isFunction())
    return F.Symbol;
  std::unique_ptr<char, decltype(&std::free)> Whole(
      Parts.getFunctionName(nullptr, nullptr), std::free);
  std::string Name = Whole.get();
  for (StringRef Space : {"llvm::", "(anonymous namespace)::"})
    for (size_t At; (At = Name.find(Space)) != std::string::npos;)
      Name.erase(At, Space.size());
  return Name;
}

void printCoverage(const BlockTable &Table, ArrayRef<uint8_t> Reached,
                   raw_ostream &Out) {
  auto PrintRow = [&](StringRef Name, const Share &S) {
    Out << formatv("{0,-34}{1,8}{2,8}{3,6}%\n", Name, S.Reached, S.Blocks,
                   100 * S.Reached / S.Blocks);
  };
  std::map<StringRef, SourceFile> Files = bySource(Table, Reached);
  Out << formatv("{0,-34}{1,8}{2,8}\n", "File", "Reached", "Blocks");
  for (const auto &[Name, File] : Files)
    PrintRow(Name, File.Total);
  PrintRow("Total", shareOf(Reached));

  Out << "\nFunctions never entered\n";
  for (const auto &[Name, File] : Files)
    for (const BackendFunction *F : File.Functions)
      if (Share S = shareOf(*F, Reached); !S.Reached)
        Out << "  " << Name << ": " << oneLine(nameOf(*F), 100) << " ("
            << plural(S.Blocks, "block") << ")\n";
}

void printCoverageAsJson(const BlockTable &Table, ArrayRef<uint8_t> Reached,
                         raw_ostream &Out) {
  llvm::json::OStream Json(Out);
  auto PrintShare = [&](const Share &S) {
    Json.attribute("blocks", S.Blocks);
    Json.attribute("reached", S.Reached);
  };
  auto PrintFunction = [&](const BackendFunction &F) {
    Json.attribute("name", nameOf(F));
    PrintShare(shareOf(F, Reached));
    Json.attributeArray("missed", [&] {
      for (uint32_t Block = F.Begin; Block != F.End; ++Block)
        if (!Reached[Block])
          Json.value("0x" + llvm::utohexstr(Table.Addresses[Block], true));
    });
  };
  auto PrintFile = [&](StringRef Name, const SourceFile &File) {
    Json.attribute("name", Name);
    Json.attribute("library", File.Library);
    PrintShare(File.Total);
    Json.attributeArray("functions", [&] {
      for (const BackendFunction *F : File.Functions)
        Json.object([&] { PrintFunction(*F); });
    });
  };
  Json.object([&] {
    PrintShare(shareOf(Reached));
    Json.attributeArray("files", [&] {
      for (const auto &Entry : bySource(Table, Reached))
        Json.object([&] { PrintFile(Entry.first, Entry.second); });
    });
  });
  Out << "\n";
}

} // namespace bpfhunt
