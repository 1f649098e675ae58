#include "harness/machines/host/Linker.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/Object/ELF.h"

using namespace llvm::ELF;
using namespace llvm::support::endian;

namespace bpfhunt {

using Elf = llvm::object::ELF64LEFile;

static constexpr uint64_t LeastAlignment = 64, MaxAlignment = 1 << 20;

namespace {
class Linker {
public:
  Linker(const Elf &File, const Prototypes &Types, Layout Where)
      : File(File), Types(Types), Where(Where) {}

  Expected<std::string> link(ArrayRef<Call> Calls);

private:
  Expected<uint64_t> place(StringRef Bytes, uint64_t Size, uint64_t Alignment);
  Expected<uint64_t> import(StringRef Name);
  Error placeSections(Elf::Elf_Shdr_Range Sections);
  Error placeSymbols(const Elf::Elf_Shdr &Table);
  Error relocate(const Elf::Elf_Shdr &Table, uint64_t TargetSize);
  Error addCall(const Call &C);

  const Elf &File;
  const Prototypes &Types;
  Layout Where;
  std::string Image;
  /// 0 for a section that is not loaded.
  std::vector<uint64_t> SectionAddresses, SymbolAddresses;
  llvm::StringMap<uint64_t> Functions;
  std::vector<runner::Object> Objects;
  std::vector<runner::Import> Imports;
  std::vector<runner::Entry> Entries;
};
} // namespace

Expected<uint64_t> Linker::place(StringRef Bytes, uint64_t Size,
                                 uint64_t Alignment) {
  if (Size > runner::MaxImageBytes - Image.size() || Alignment > MaxAlignment)
    return makeError("its data is too large");
  uint64_t Address = llvm::alignTo(Where.Base + Image.size() + Where.Gap,
                                   std::max(Alignment, LeastAlignment));
  Image.resize(Address - Where.Base);
  Image += Bytes;
  Image.resize(Address - Where.Base + Size);
  if (Image.size() > runner::MaxImageBytes)
    return makeError("its data is too large");
  return Address;
}

Expected<uint64_t> Linker::import(StringRef Name) {
  runner::Import Stub{};
  if (Name.size() >= sizeof(Stub.Name))
    return makeError("the name " + Name + " is too long");
  llvm::copy(Name, Stub.Name);
  if (Error E = place("", runner::StubBytes, 1).moveInto(Stub.Address))
    return E;
  auto Type = Types.find(std::string_view(Name));
  if (Type != Types.end() && Type->second.isScalar()) {
    Stub.IsStandIn = true;
    Stub.Result = Type->second.Result;
    Stub.ParameterCount = Type->second.Parameters.size();
    llvm::copy(Type->second.Parameters, Stub.Parameters);
  }
  Imports.push_back(Stub);
  return Stub.Address;
}

Error Linker::placeSections(Elf::Elf_Shdr_Range Sections) {
  for (const Elf::Elf_Shdr &S : Sections) {
    uint64_t &Address = SectionAddresses.emplace_back();
    if (!(S.sh_flags & SHF_ALLOC))
      continue;
    if (S.sh_type == SHT_INIT_ARRAY || S.sh_type == SHT_PREINIT_ARRAY)
      return makeError("it has a constructor, which BPF would not run");
    ArrayRef<uint8_t> Bytes;
    if (S.sh_type != SHT_NOBITS)
      if (Error E = File.getSectionContents(S).moveInto(Bytes))
        return E;
    if (Error E = place(llvm::toStringRef(Bytes), S.sh_size, S.sh_addralign)
                      .moveInto(Address))
      return E;
    if (!(S.sh_flags & SHF_EXECINSTR))
      Objects.push_back({Address, S.sh_size, bool(S.sh_flags & SHF_WRITE)});
  }
  return Error::success();
}

Error Linker::placeSymbols(const Elf::Elf_Shdr &Table) {
  auto Symbols = File.symbols(&Table);
  if (!Symbols)
    return Symbols.takeError();
  StringRef Names;
  if (Error E = File.getStringTableForSymtab(Table).moveInto(Names))
    return E;
  for (const Elf::Elf_Sym &S : *Symbols) {
    uint64_t &Address = SymbolAddresses.emplace_back(S.st_value);
    StringRef Name;
    if (Error E = S.getName(Names).moveInto(Name))
      return E;
    if (S.getType() == STT_GNU_IFUNC)
      return makeError("it has an ifunc, which BPF would not resolve");
    if (S.isUndefined() && !Name.empty()) {
      if (Error E = import(Name).moveInto(Address))
        return E;
    } else if (S.st_shndx < SectionAddresses.size()) {
      Address += SectionAddresses[S.st_shndx];
      if (S.getType() == STT_FUNC)
        Functions[Name] = Address;
    }
  }
  return Error::success();
}

Error Linker::relocate(const Elf::Elf_Shdr &Table, uint64_t TargetSize) {
  auto Relocations = File.relas(Table);
  if (!Relocations)
    return Relocations.takeError();
  for (const Elf::Elf_Rela &R : *Relocations) {
    uint32_t Type = R.getType(false), Symbol = R.getSymbol(false);
    uint64_t Bytes = Type == R_X86_64_64 ? 8 : 4;
    if (Symbol >= SymbolAddresses.size() || R.r_offset > TargetSize ||
        TargetSize - R.r_offset < Bytes)
      return makeError("a relocation is out of range");
    uint64_t Place = SectionAddresses[Table.sh_info] + R.r_offset;
    uint64_t Value = SymbolAddresses[Symbol] + R.r_addend;
    if (Type == R_X86_64_GOTPCREL || Type == R_X86_64_GOTPCRELX ||
        Type == R_X86_64_REX_GOTPCRELX) {
      StringRef Entry(reinterpret_cast<char *>(&SymbolAddresses[Symbol]), 8);
      if (Error E = place(Entry, Entry.size(), 1).moveInto(Value))
        return E;
      Value += R.r_addend - Place;
    } else if (Type == R_X86_64_PC32 || Type == R_X86_64_PLT32) {
      Value -= Place;
    } else if (Type != R_X86_64_64 && Type != R_X86_64_32 &&
               Type != R_X86_64_32S) {
      return makeError("it needs " + File.getRelocationTypeName(Type));
    }
    char *Data = &Image[Place - Where.Base];
    Bytes == 8 ? write64le(Data, Value) : write32le(Data, Value);
  }
  return Error::success();
}

Error Linker::addCall(const Call &C) {
  const Prototype &Callee = Types.at(C.Function);
  runner::Entry Entry{Functions.lookup(C.Function), Callee.Result.mask()};
  if (!Entry.Address)
    return makeError("it does not define " + C.Function);
  for (auto [A, Type, Register] :
       llvm::zip(C.Arguments, Callee.Parameters, Entry.Arguments)) {
    if (A.Kind == Argument::Form::Integer) {
      Register = Type.passed(A.Value);
      continue;
    }
    if (Error E = place(A.Memory, A.Memory.size(), 1).moveInto(Register))
      return E;
    Objects.push_back({Register, A.Memory.size(), true});
  }
  Entries.push_back(Entry);
  return Error::success();
}

template <typename T> static StringRef bytesOf(ArrayRef<T> Records) {
  return {reinterpret_cast<const char *>(Records.data()),
          Records.size() * sizeof(T)};
}

Expected<std::string> Linker::link(ArrayRef<Call> Calls) {
  Elf::Elf_Shdr_Range Sections;
  if (Error E = File.sections().moveInto(Sections))
    return E;
  if (Error E = placeSections(Sections))
    return E;
  for (const Elf::Elf_Shdr &S : Sections)
    if (S.sh_type == SHT_SYMTAB)
      if (Error E = placeSymbols(S))
        return E;
  for (const Elf::Elf_Shdr &S : Sections)
    if (S.sh_type == SHT_RELA && S.sh_info < Sections.size() &&
        SectionAddresses[S.sh_info])
      if (Error E = relocate(S, Sections[S.sh_info].sh_size))
        return E;
  for (const auto &[Name, Type] : Types)
    if (StringRef(Name).starts_with(HelperPrefix))
      if (Error E = import(Name).takeError())
        return E;
  for (const Call &C : Calls)
    if (Error E = addCall(C))
      return E;
  Image.append(Where.Gap, 0);

  runner::Job Header{Where.Base,     Image.size(),   Where.Gap,
                     Objects.size(), Imports.size(), Entries.size()};
  return (bytesOf<runner::Job>(Header) + bytesOf<runner::Object>(Objects) +
          bytesOf<runner::Import>(Imports) + bytesOf<runner::Entry>(Entries) +
          Image)
      .str();
}

Expected<std::string> linkJob(StringRef Object, ArrayRef<Call> Calls,
                              const Prototypes &Types, Layout Where) {
  Expected<Elf> File = Elf::create(Object);
  if (!File)
    return File.takeError();
  return Linker(*File, Types, Where).link(Calls);
}

} // namespace bpfhunt
