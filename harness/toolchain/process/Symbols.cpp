#include "harness/toolchain/process/Symbols.h"

#include "harness/toolchain/process/Stack.h"
#include "harness/toolchain/process/StaticLibraries.h"

#include "llvm/Demangle/Demangle.h"
#include "llvm/Object/BuildID.h"
#include "llvm/Object/ELFObjectFile.h"

#include <mutex>
#include <unordered_map>

namespace bpfhunt {

using namespace llvm::object;

namespace {
/// The functions of one program or library.
class SymbolTable {
public:
  explicit SymbolTable(StringRef Path);
  std::string nameAt(uint64_t Offset);
  std::optional<uint64_t> startOf(uint64_t Offset) const;
  std::optional<uint64_t> baseFor(StringRef Function, uint64_t Address) const;

private:
  const ELFObjectFileBase *addSymbolsOf(StringRef Path);

  std::vector<OwningBinary<ObjectFile>> Files;
  std::unordered_map<uint64_t, std::string> Worked;
  std::unordered_map<uint64_t, StringRef> Names;
  std::vector<uint64_t> Starts;
  StringRef Text;
  uint64_t TextAddress = 0;
  std::optional<StaticLibraries> Origins;
};
} // namespace

const ELFObjectFileBase *SymbolTable::addSymbolsOf(StringRef Path) {
  if (!llvm::sys::fs::is_regular_file(Path) ||
      llvm::errorToBool(
          ObjectFile::createObjectFile(Path).moveInto(Files.emplace_back())))
    return nullptr;
  const auto *Elf = llvm::dyn_cast<ELFObjectFileBase>(Files.back().getBinary());
  if (!Elf)
    return nullptr;
  for (auto Symbols : {Elf->getDynamicSymbolIterators(), Elf->symbols()})
    for (const ELFSymbolRef &Symbol : Symbols) {
      if (Symbol.getELFType() != llvm::ELF::STT_FUNC)
        continue;
      auto Address = llvm::expectedToOptional(Symbol.getAddress());
      auto Name = llvm::expectedToOptional(Symbol.getName());
      if (Address && Name)
        Names.emplace(*Address, *Name);
    }
  return Elf;
}

/// After a header of 12 bytes, each function has two 32-bit offsets from the
/// table's start, in order. Every linker for Linux writes this encoding.
std::vector<uint64_t> readUnwindTable(uint64_t Address, StringRef Table) {
  constexpr size_t HeaderBytes = 12, EntryBytes = 8;
  std::vector<uint64_t> Starts;
  if (!Table.starts_with("\x01\x1b\x03\x3b"))
    return Starts;
  for (size_t At = HeaderBytes; At + EntryBytes <= Table.size();
       At += EntryBytes)
    Starts.push_back(
        Address + int32_t(llvm::support::endian::read32le(Table.data() + At)));
  return Starts;
}

SymbolTable::SymbolTable(StringRef Path) {
  const ELFObjectFileBase *Elf = addSymbolsOf(Path);
  if (!Elf)
    return;
  BuildIDRef Id = getBuildID(Elf);
  if (std::optional<std::string> Debug =
          Id.empty() ? std::nullopt : BuildIDFetcher({}).fetch(Id))
    addSymbolsOf(*Debug);
  for (const SectionRef &Section : Elf->sections()) {
    auto Name = llvm::expectedToOptional(Section.getName());
    StringRef Bytes =
        llvm::expectedToOptional(Section.getContents()).value_or("");
    if (Name == ".eh_frame_hdr")
      Starts = readUnwindTable(Section.getAddress(), Bytes);
    if (Name == ".text")
      std::tie(Text, TextAddress) = std::pair(Bytes, Section.getAddress());
  }
  Origins.emplace(Path);
}

std::optional<uint64_t> SymbolTable::startOf(uint64_t Offset) const {
  auto After = llvm::upper_bound(Starts, Offset);
  return After == Starts.begin() ? std::nullopt : std::optional(After[-1]);
}

static std::string nameOf(StringRef Symbol) {
  return bareFunctionName(llvm::demangle(Symbol.split('.').first));
}

std::optional<uint64_t> SymbolTable::baseFor(StringRef Function,
                                             uint64_t Address) const {
  constexpr uint64_t PageBytes = 4096;
  for (auto [Offset, Symbol] : Names)
    if ((Address - Offset) % PageBytes == 0 && nameOf(Symbol) == Function)
      return Address - Offset;
  return std::nullopt;
}

std::string SymbolTable::nameAt(uint64_t Offset) {
  auto [Known, IsNew] = Worked.try_emplace(Offset);
  if (!IsNew)
    return Known->second;
  std::string Symbol;
  auto Next = llvm::upper_bound(Starts, Offset);
  if (auto Found = Names.find(Offset); Found != Names.end())
    Symbol = Found->second;
  else if (Origins && Next != Starts.end())
    Symbol =
        Origins->identify(Text.substr(Offset - TextAddress, *Next - Offset),
                          [&](int64_t Target, StringRef Callee) {
                            // A function may have several symbols, which differ
                            // in their details.
                            auto Named = Names.find(Offset + Target);
                            return Named == Names.end() || Callee.empty() ||
                                   nameOf(Named->second) == nameOf(Callee);
                          });
  return Known->second = nameOf(Symbol);
}

static std::mutex Lock;

/// The caller holds Lock.
static SymbolTable &tableOf(StringRef Module) {
  static llvm::StringMap<SymbolTable> Tables;
  return Tables.try_emplace(Module, Module).first->second;
}

std::string nameFunction(StringRef Module, uint64_t Offset) {
  std::lock_guard Guard(Lock);
  return tableOf(Module).nameAt(Offset);
}

std::optional<uint64_t> baseOfModule(StringRef Module, StringRef Function,
                                     uint64_t Address) {
  std::lock_guard Guard(Lock);
  return tableOf(Module).baseFor(Function, Address);
}

std::optional<uint64_t> startOfFunction(StringRef Module, uint64_t Offset) {
  std::lock_guard Guard(Lock);
  return tableOf(Module).startOf(Offset);
}

} // namespace bpfhunt
