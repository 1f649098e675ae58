// A stripped libLLVM hides most of its functions' names. The static libraries
// that it was linked from still have them, and each function has the same bytes
// in both, but for those that the linker rewrites.

#ifndef BPFHUNT_HARNESS_TOOLCHAIN_PROCESS_STATICLIBRARIES_H
#define BPFHUNT_HARNESS_TOOLCHAIN_PROCESS_STATICLIBRARIES_H

#include "harness/support/LLVM.h"

#include "llvm/Object/ELF.h"

#include <deque>
#include <map>

namespace bpfhunt {

class StaticLibraries {
public:
  /// Those that are installed for the library \p Module, if any.
  explicit StaticLibraries(StringRef Module);

  /// Whether a call to this many bytes from the function's start may be a call
  /// of that symbol.
  using CallTest = function_ref<bool(int64_t Target, StringRef Symbol)>;

  /// The symbol of the function whose code, with its padding, is \p Code. Empty
  /// if there is none, or if functions of different names have that code.
  std::string identify(StringRef Code, CallTest MayCall);

private:
  using Elf = llvm::object::ELF64LEFile;
  struct Function {
    StringRef Symbol, Code;
    ArrayRef<Elf::Elf_Rela> Relocations;
    /// The names of the symbols of its object file.
    const std::vector<StringRef> *Callees;

    bool isLinkedAs(StringRef Linked, CallTest MayCall) const;
  };
  void read(StringRef Path);

  /// Those that have not been read, the likeliest last.
  std::vector<std::string> Unread;
  std::vector<std::unique_ptr<llvm::MemoryBuffer>> Files;
  std::deque<std::vector<StringRef>> SymbolTables;
  std::multimap<size_t, Function> BySize;
};

} // namespace bpfhunt

#endif
