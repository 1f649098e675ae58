#include "harness/toolchain/process/StaticLibraries.h"

#include "harness/support/Files.h"
#include "harness/toolchain/process/Stack.h"

#include "llvm/Demangle/Demangle.h"
#include "llvm/Object/Archive.h"

namespace bpfhunt {

/// What a compile for BPF runs after the front end, the likeliest last. Reading
/// all of LLVM would take seconds.
static constexpr StringRef Libraries[] = {
    "Support",        "Passes",       "ipo",
    "Vectorize",      "Analysis",     "InstCombine",
    "TransformUtils", "ScalarOpts",   "Core",
    "MCParser",       "MC",           "AsmPrinter",
    "CodeGen",        "SelectionDAG", "BPFAsmParser",
    "BPFDesc",        "BPFCodeGen"};
/// A function is followed by less padding than its alignment. One with fewer
/// fixed bytes is too like others.
static constexpr size_t MaxPadding = 63, LeastBytes = 8;

StaticLibraries::StaticLibraries(StringRef Module) {
  StringRef Name = llvm::sys::path::filename(Module);
  if (!Name.consume_front("libLLVM"))
    return;
  // Debian keeps the shared library among the system's.
  std::string Folders[] = {
      llvm::sys::path::parent_path(Module).str(),
      ("/usr/lib/llvm-" +
       Name.drop_until(llvm::isDigit).take_while(llvm::isDigit) + "/lib")
          .str()};
  for (StringRef Library : Libraries)
    for (StringRef Folder : Folders)
      if (std::string Path = joinPath(Folder, "libLLVM" + Library + ".a");
          llvm::sys::fs::exists(Path)) {
        Unread.push_back(Path);
        break;
      }
}

/// LLVM is built with a section for each function, named after its symbol.
void StaticLibraries::read(StringRef Path) {
  auto File = llvm::MemoryBuffer::getFile(Path, /*IsText=*/false,
                                          /*RequiresNullTerminator=*/false);
  auto Archive =
      File ? llvm::expectedToOptional(llvm::object::Archive::create(**File))
           : std::nullopt;
  if (!Archive || (*Archive)->isThin())
    return;
  Error Problem = Error::success();
  for (const auto &Member : (*Archive)->children(Problem)) {
    StringRef Bytes = llvm::expectedToOptional(Member.getBuffer()).value_or("");
    auto Object = Bytes.starts_with("\177ELF\2\1")
                      ? llvm::expectedToOptional(Elf::create(Bytes))
                      : std::nullopt;
    auto Sections =
        Object ? llvm::expectedToOptional(Object->sections()) : std::nullopt;
    if (!Sections)
      continue;
    llvm::DenseMap<uint64_t, ArrayRef<Elf::Elf_Rela>> Relocations;
    auto SymbolOf = [&](const Elf::Elf_Shdr &S) {
      StringRef Name =
          llvm::expectedToOptional(Object->getSectionName(S)).value_or("");
      return Name.substr(Name.find("._Z")).substr(1);
    };
    std::vector<StringRef> &Callees = SymbolTables.emplace_back();
    for (const Elf::Elf_Shdr &S : *Sections) {
      if (S.sh_type == llvm::ELF::SHT_RELA)
        consumeError(Object->relas(S).moveInto(Relocations[S.sh_info]));
      if (S.sh_type != llvm::ELF::SHT_SYMTAB)
        continue;
      StringRef Names =
          llvm::expectedToOptional(Object->getStringTableForSymtab(S))
              .value_or("");
      for (const Elf::Elf_Sym &Symbol :
           llvm::expectedToOptional(Object->symbols(&S))
               .value_or(Elf::Elf_Sym_Range()))
        Callees.push_back(!Symbol.st_name && Symbol.st_shndx < Sections->size()
                              ? SymbolOf((*Sections)[Symbol.st_shndx])
                              : Names.substr(Symbol.st_name).split('\0').first);
    }
    for (auto [Index, S] : llvm::enumerate(*Sections)) {
      if (!(S.sh_flags & llvm::ELF::SHF_EXECINSTR) || S.sh_size < LeastBytes)
        continue;
      Function F{SymbolOf(S), Bytes.substr(S.sh_offset, S.sh_size),
                 Relocations.lookup(Index), &Callees};
      if (!F.Symbol.empty())
        BySize.emplace(F.Code.size(), F);
    }
  }
  consumeError(std::move(Problem));
  Files.push_back(std::move(*File));
}

bool StaticLibraries::Function::isLinkedAs(StringRef Linked,
                                           CallTest MayCall) const {
  // The linker may rewrite an instruction along with its operand.
  constexpr uint64_t Before = 4, After = 5, OperandBytes = 4;
  std::string Own = Code.str();
  size_t Rewritten = 0;
  for (const Elf::Elf_Rela &R : Relocations) {
    uint64_t Offset = R.r_offset;
    bool IsCall = R.getType(false) == llvm::ELF::R_X86_64_PLT32;
    bool IsPlain = IsCall || R.getType(false) == llvm::ELF::R_X86_64_PC32;
    for (uint64_t I = Offset - (IsPlain ? 0 : std::min(Before, Offset));
         I < std::min<uint64_t>(Offset + (IsPlain ? OperandBytes : After),
                                Own.size());
         ++I, ++Rewritten)
      Own[I] = Linked[I];
  }
  // Many small functions differ only in what they call.
  return Own.size() >= Rewritten + LeastBytes && Linked.starts_with(Own) &&
         llvm::all_of(Relocations, [&](const Elf::Elf_Rela &R) {
           if (R.getType(false) != llvm::ELF::R_X86_64_PLT32 ||
               R.getSymbol(false) >= Callees->size() ||
               R.r_offset + OperandBytes > Linked.size())
             return true;
           int32_t Distance =
               llvm::support::endian::read32le(Linked.data() + R.r_offset);
           return MayCall(R.r_offset + OperandBytes + Distance,
                          (*Callees)[R.getSymbol(false)]);
         });
}

std::string StaticLibraries::identify(StringRef Code, CallTest MayCall) {
  auto NameOf = [](StringRef Symbol) {
    return bareFunctionName(llvm::demangle(Symbol));
  };
  for (;; read(Unread.back()), Unread.pop_back()) {
    StringRef Found;
    for (const auto &[Size, F] :
         llvm::make_range(BySize.lower_bound(Code.size() -
                                             std::min(Code.size(), MaxPadding)),
                          BySize.upper_bound(Code.size()))) {
      if (!F.isLinkedAs(Code, MayCall))
        continue;
      if (!Found.empty() && NameOf(Found) != NameOf(F.Symbol))
        return "";
      Found = F.Symbol;
    }
    if (!Found.empty() || Unread.empty())
      return Found.str();
  }
}

} // namespace bpfhunt
