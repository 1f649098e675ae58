#include "harness/toolchain/process/Stack.h"

#include "harness/support/Text.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Support/Path.h"

#include <mutex>
#include <unordered_map>

namespace bpfhunt {

std::string Frame::name() const {
  return Function.empty() ? formatv("{0}+{1:x}", Module, Offset).str()
                          : Function;
}

std::string bareFunctionName(StringRef Demangled) {
  std::string Name;
  unsigned Nesting = 0;
  for (StringRef Rest = Demangled.trim(); !Rest.empty();) {
    if (Rest.consume_front("(anonymous namespace)::") ||
        Rest.consume_front("[abi:cxx11]"))
      continue;
    if (!Nesting && Rest.starts_with("operator") &&
        (StringRef(Name).ends_with("::") ||
         (Name.empty() && Rest.starts_with("operator "))))
      return Name + (Rest.starts_with("operator()")
                         ? "operator()"
                         : Rest.split('(').first.str());
    char C = Rest.front();
    Rest = Rest.drop_front();
    if (C == '<')
      ++Nesting;
    else if (C == '>' && Nesting)
      --Nesting;
    else if (Nesting)
      continue;
    else if (C == '(')
      break;
    else if (C == ' ') // What came before was the return type.
      Name.clear();
    else
      Name += C;
  }
  return Name;
}

namespace {
/// The function symbols of one program or library.
class SymbolTable {
public:
  explicit SymbolTable(StringRef Path);
  std::string nameAt(uint64_t Offset) const;

private:
  llvm::object::OwningBinary<llvm::object::ObjectFile> File;
  std::unordered_map<uint64_t, StringRef> Names;
};
} // namespace

SymbolTable::SymbolTable(StringRef Path) {
  using namespace llvm::object;
  if (llvm::errorToBool(ObjectFile::createObjectFile(Path).moveInto(File)))
    return;
  const auto *Elf = llvm::dyn_cast<ELFObjectFileBase>(File.getBinary());
  if (!Elf)
    return;
  for (auto Symbols : {Elf->getDynamicSymbolIterators(), Elf->symbols()})
    for (const ELFSymbolRef &Symbol : Symbols) {
      if (Symbol.getELFType() != llvm::ELF::STT_FUNC)
        continue;
      auto Address = llvm::expectedToOptional(Symbol.getAddress());
      auto Name = llvm::expectedToOptional(Symbol.getName());
      if (Address && Name)
        Names.emplace(*Address, *Name);
    }
}

std::string SymbolTable::nameAt(uint64_t Offset) const {
  auto Found = Names.find(Offset);
  return Found == Names.end()
             ? ""
             : bareFunctionName(llvm::demangle(Found->second.split('.').first));
}

static std::string nameFunction(StringRef Module, uint64_t Offset) {
  static std::mutex Lock;
  static llvm::StringMap<SymbolTable> Tables;
  std::lock_guard Guard(Lock);
  return Tables.try_emplace(Module, Module).first->second.nameAt(Offset);
}

std::vector<Stack> readStacks(StringRef Record) {
  std::vector<Stack> Stacks;
  llvm::StringMap<Frame> Seen;
  for (StringRef Line : splitLines(Record)) {
    auto [Digits, Module] = Line.split(' ');
    uint64_t Offset;
    if (Line.empty())
      Stacks.emplace_back();
    if (Stacks.empty() || Digits.getAsInteger(16, Offset))
      continue;
    auto [Entry, New] = Seen.try_emplace(Line);
    if (New)
      Entry->second = {llvm::sys::path::filename(Module).str(), Offset,
                       nameFunction(Module, Offset)};
    Stacks.back().push_back(Entry->second);
  }
  std::erase_if(Stacks, [](const Stack &Frames) { return Frames.empty(); });
  return Stacks;
}

} // namespace bpfhunt
