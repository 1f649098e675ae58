// The rules by which Linux 6.12 accepts BTF, applied to an object as libbpf
// would repair it: DATASECs take their sizes and offsets from the ELF file, and
// externs are resolved.

#ifndef BPFHUNT_HARNESS_READERS_BTF_WELLFORMED_H
#define BPFHUNT_HARNESS_READERS_BTF_WELLFORMED_H

#include "harness/readers/btf/Btf.h"

namespace bpfhunt::btf {

/// Who answers for a broken rule.
enum class Culprit {
  /// Whatever the source says, the compiler could have kept the rule.
  Compiler,
  /// The compiler, unless the source's own debug info breaks the rule too.
  CompilerOrSource,
  /// The kernel refuses a faithful description of a valid program.
  Kernel,
};

/// Stands for an entry's index where a record as a whole is meant.
constexpr uint32_t WholeRecord = ~uint32_t(0);

struct Violation {
  /// One line with no name or number from the object.
  StringRef Rule;
  Culprit By = Culprit::Compiler;
  std::string Detail;
  /// The record and entry that break the rule; 0 for .BTF.ext.
  TypeId Record = 0;
  uint32_t Entry = WholeRecord;
  /// The type whose kind or size made them break it, if any.
  TypeId Through = 0;
};

/// Every rule that \p Info breaks. The kernel accepts it if there is none and
/// Btf::read() succeeded.
std::vector<Violation> checkWellFormed(const Btf &Info,
                                       const BpfObject &Object);

/// The parts of checkWellFormed().
void checkTypeRecords(const Btf &Info, std::vector<Violation> &Out);
void checkTypeChains(const Btf &Info, std::vector<Violation> &Out);
void checkDataSections(const Btf &Info, const BpfObject &Object,
                       std::vector<Violation> &Out);
void checkCodeRecords(const Btf &Info, const BpfObject &Object,
                      std::vector<Violation> &Out);

/// Whether an instruction of \p Object starts at \p At.
bool isInstruction(const CodePlace &At, const BpfObject &Object);

/// A second opinion: the section that libbpf will not parse, if any. This runs
/// in user space only. Btf::read() must have accepted \p Object.
std::optional<StringRef> refusedByLibbpf(const BpfObject &Object);

} // namespace bpfhunt::btf

#endif
