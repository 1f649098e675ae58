// What the BTF and CO-RE oracles have learnt about an object's type records, so
// that one defect is reported once, by the rule that can say most about it.

#ifndef BPFHUNT_HARNESS_ORACLES_BTF_LEDGER_H
#define BPFHUNT_HARNESS_ORACLES_BTF_LEDGER_H

#include "harness/btf/Btf.h"
#include "harness/verdict/Verdict.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"

namespace bpfhunt {

class Ledger {
public:
  /// A declaration tag's component and text.
  using Tag = std::pair<uint32_t, StringRef>;

  Ledger(const btf::Btf &Emitted, unsigned Release, Verdict &V);

  const btf::Btf &Emitted;
  /// Before LLVM 15, BTF had no way to give an enum's sign.
  const bool EnumsHaveSign;

  /// A signature names one rule and the shape that breaks it, so that reduction
  /// cannot slip from one defect to its neighbour. Most are the cause as well.
  void report(Kind Is, const Twine &Signature, const Twine &Detail,
              const Twine &Cause = {});
  /// A relocation with this cause computes something wrong, which accounts for
  /// the wrong code that the case has shown.
  void explainWrongCode(StringRef Cause);
  /// The case is invalid, for this reason.
  void refuse(const Twine &Why) { V.refuse(Outcome::Invalid, Why); }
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
  Verdict &V;
  unsigned Reports = 0;
  std::vector<bool> Compared, Blamed;
  llvm::DenseMap<uint64_t, SmallVector<Tag, 1>> Tags;
};

} // namespace bpfhunt

#endif
