#include "harness/oracles/btf/TypeFindings.h"

#include "harness/support/Text.h"

namespace bpfhunt {

TypeFindings::TypeFindings(const btf::Btf &Emitted, unsigned Release)
    : Emitted(Emitted), EnumsHaveSign(Release >= 15),
      IsFirstFormat(Release < 10), Compared(Emitted.Types.size()),
      Blamed(Emitted.Types.size()) {
  for (const btf::Type &T : Emitted.Types)
    if (T.Kind == btf::TypeKind::DeclTag)
      Tags[T.Target].emplace_back(T.Extra, T.Name);
}

Finding &TypeFindings::report(FindingKind Kind, const Twine &Rule,
                              const Twine &Detail, const Twine &Cause) {
  ++Reports;
  std::vector<Finding> &All = resultFor(Kind).Findings;
  std::string Key = Rule.str();
  auto Old =
      llvm::find_if(All, [&](const Finding &F) { return F.Rule == Key; });
  return Old != All.end()
             ? *Old
             : All.emplace_back(Kind, std::move(Key),
                                oneLine(Detail.str(), 500), Cause.str());
}

ArrayRef<TypeFindings::Tag> TypeFindings::tagsOn(btf::TypeId Id) const {
  auto Found = Tags.find(Id);
  return Found == Tags.end() ? ArrayRef<Tag>() : Found->second;
}

} // namespace bpfhunt
