// One walk over an object's types and relocations. The BTF and CO-RE rules take
// turns in it, so that a defect is reported by the rule that can say most.

#ifndef BPFHUNT_HARNESS_ORACLES_BTF_TYPEAUDIT_H
#define BPFHUNT_HARNESS_ORACLES_BTF_TYPEAUDIT_H

#include "harness/oracles/core/CoreRules.h"

namespace bpfhunt {

struct TypeAudit {
  TypeAudit(Artifacts &Made, const debug::DebugInfo &Dwarf);

  TypeFindings Log;
  std::optional<SourceView> View;
  TypeSubject Rules;
  CoreSummary Relocations;
};

/// The audit of \p S, made at the first call. Its BTF must be readable.
TypeAudit &auditTypes(Subject &S);

} // namespace bpfhunt

#endif
