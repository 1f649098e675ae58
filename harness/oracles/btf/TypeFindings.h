// What the BTF and CO-RE oracles have learnt about an object's type records, so
// that one defect is reported once, by the rule that can say most about it.

#ifndef BPFHUNT_HARNESS_ORACLES_BTF_TYPEFINDINGS_H
#define BPFHUNT_HARNESS_ORACLES_BTF_TYPEFINDINGS_H

#include "harness/oracles/Expectation.h"
#include "harness/readers/btf/Btf.h"
#include "harness/verdict/Verdict.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"

namespace bpfhunt {

class TypeFindings {
public:
  /// A declaration tag's component and text.
  using Tag = std::pair<uint32_t, StringRef>;

  TypeFindings(const btf::Btf &Emitted, unsigned Release);

  const btf::Btf &Emitted;
  /// Before LLVM 15, BTF had no way to give an enum's sign.
  const bool EnumsHaveSign;
  /// Before LLVM 10, a FUNC had no linkage, an array had one dimension, and no
  /// extern was described. These go by the release, since a probe would excuse
  /// a build that has lost them.
  const bool IsFirstFormat;

  /// The results of the oracle for \p Kind, which is Btf or Core.
  OracleResult &resultFor(FindingKind Kind) {
    return Kind == FindingKind::Btf ? Btf : Core;
  }

  /// A signature names one rule and the shape that breaks it, so that reduction
  /// cannot slip from one defect to its neighbour. Most are the cause as well.
  Finding &report(FindingKind Kind, const Twine &Rule, const Twine &Detail,
                  const Twine &Cause = {});
  unsigned reports() const { return Reports; }

  /// The record has been compared with the debug info that it came from.
  void markCompared(btf::TypeId Id) { Compared[Id] = true; }
  bool isCompared(btf::TypeId Id) const {
    return Id < Compared.size() && Compared[Id];
  }
  /// A finding says that the record is wrong.
  void blame(btf::TypeId Id) { Blamed[Id] = true; }
  bool isBlamed(btf::TypeId Id) const {
    return Id && Id < Blamed.size() && Blamed[Id];
  }

  ArrayRef<Tag> tagsOn(btf::TypeId Id) const;

private:
  OracleResult Btf, Core;
  unsigned Reports = 0;
  std::vector<bool> Compared, Blamed;
  llvm::DenseMap<uint64_t, SmallVector<Tag, 1>> Tags;
};

} // namespace bpfhunt

#endif
