#include "harness/readers/btf/WellFormed.h"

#include "llvm/Support/SwapByteOrder.h"

#include <bpf/btf.h>
#include <bpf/libbpf.h>

#include <mutex>

namespace bpfhunt::btf {

std::vector<Violation> checkWellFormed(const Btf &Info,
                                       const BpfObject &Object) {
  std::vector<Violation> Out;
  if (Info.Types.size() == 1 && Object.findSection(".BTF"))
    Out.push_back({".BTF has no types", Culprit::Compiler,
                   "the section holds only a header and strings"});
  checkTypeRecords(Info, Out);
  checkTypeChains(Info, Out);
  checkDataSections(Info, Object, Out);
  checkCodeRecords(Info, Object, Out);
  return Out;
}

std::optional<StringRef> refusedByLibbpf(const BpfObject &Object) {
  static std::once_flag Silenced;
  std::call_once(Silenced, [] { libbpf_set_print(nullptr); });

  if (const Section *Types = Object.findSection(".BTF")) {
    auto *Parsed = btf__new(Types->Data.data(), Types->Data.size());
    if (libbpf_get_error(Parsed))
      return Types->Name;
    btf__free(Parsed);
  }
  // Before 1.5, libbpf reads .BTF.ext only in the host's byte order.
  const Section *Ext = Object.findSection(".BTF.ext");
  if (Ext && Object.isLittleEndian() == llvm::sys::IsLittleEndianHost) {
    // It reads the header in place, so the bytes must be aligned.
    std::vector<uint8_t> Aligned(Ext->Data.begin(), Ext->Data.end());
    auto *Parsed = btf_ext__new(Aligned.data(), Aligned.size());
    if (libbpf_get_error(Parsed))
      return Ext->Name;
    btf_ext__free(Parsed);
  }
  return std::nullopt;
}

} // namespace bpfhunt::btf
