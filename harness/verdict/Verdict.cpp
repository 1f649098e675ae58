#include "harness/verdict/Verdict.h"

#include "llvm/ADT/STLExtras.h"

namespace bpfhunt {

static constexpr StringRef KindNames[] = {"crash", "hang",     "memory",
                                          "fatal", "verifier", "object",
                                          "btf",   "core",     "wrong-code"};

StringRef nameOf(Kind K) { return KindNames[static_cast<size_t>(K)]; }

std::optional<Kind> parseKind(StringRef Name) {
  const StringRef *Found = llvm::find(KindNames, Name);
  if (Found == std::end(KindNames))
    return std::nullopt;
  return static_cast<Kind>(Found - KindNames);
}

StringRef nameOf(Outcome O) {
  static constexpr StringRef Names[] = {"ok", "finding", "unsupported",
                                        "invalid"};
  return Names[static_cast<size_t>(O)];
}

Outcome Verdict::outcome() const {
  return Findings.empty() ? Refusal.value_or(Outcome::Ok) : Outcome::Finding;
}

void Verdict::add(Finding F) {
  if (llvm::none_of(Findings, [&](const Finding &Old) {
        return Old.Signature == F.Signature && Old.Cause == F.Cause;
      }))
    Findings.push_back(std::move(F));
}

void Verdict::refuse(Outcome As, const Twine &Why) {
  Refusal = As;
  Reason = Why.str();
}

const Finding *Verdict::find(StringRef Signature) const {
  auto Found = llvm::find_if(
      Findings, [&](const Finding &F) { return F.Signature == Signature; });
  return Found == Findings.end() ? nullptr : &*Found;
}

const Finding *Verdict::explanationOf(const Finding &F) const {
  if (F.Is != Kind::WrongCode || F.Cause.empty())
    return nullptr;
  for (const Finding &Other : Findings)
    if (Other.Is == Kind::Core &&
        (F.Cause == Other.Signature || F.Cause == Other.Cause))
      return &Other;
  return nullptr;
}

} // namespace bpfhunt
