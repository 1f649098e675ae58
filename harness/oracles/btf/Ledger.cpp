#include "harness/oracles/btf/Ledger.h"

#include "harness/support/Text.h"

namespace bpfhunt {

Ledger::Ledger(const btf::Btf &Emitted, unsigned Release, Verdict &V)
    : Emitted(Emitted), EnumsHaveSign(Release >= 15), V(V),
      Compared(Emitted.Types.size()), Blamed(Emitted.Types.size()) {
  for (const btf::Type &T : Emitted.Types)
    if (T.Is == btf::TypeKind::DeclTag)
      Tags[T.Target].emplace_back(T.Extra, T.Name);
}

void Ledger::report(Kind Is, const Twine &Signature, const Twine &Detail,
                    const Twine &Cause) {
  ++Reports;
  std::string Key = Signature.str();
  if (!V.find(Key))
    V.add({Is, std::move(Key), oneLine(Detail.str(), 500), Cause.str()});
}

void Ledger::explainWrongCode(StringRef Cause) {
  for (Finding &F : V.Findings)
    if (F.Is == Kind::WrongCode && F.Cause.empty())
      F.Cause = Cause;
}

ArrayRef<Ledger::Tag> Ledger::tagsOn(btf::TypeId Id) const {
  auto Found = Tags.find(Id);
  return Found == Tags.end() ? ArrayRef<Tag>() : Found->second;
}

} // namespace bpfhunt
