#include "harness/verdict/Finding.h"

namespace bpfhunt {

static constexpr StringRef KindNames[] = {
    "crash", "hang", "memory",     "fatal", "verifier", "object",
    "btf",   "core", "wrong-code", "load",  "assembly"};

StringRef nameOf(FindingKind K) { return KindNames[static_cast<size_t>(K)]; }

std::optional<FindingKind> parseKind(StringRef Name) {
  const StringRef *Found = llvm::find(KindNames, Name);
  if (Found == std::end(KindNames))
    return std::nullopt;
  return static_cast<FindingKind>(Found - KindNames);
}

std::string Finding::signature() const {
  auto Part = [](const char *Before, const std::string &Text,
                 const char *After = "") {
    return Text.empty() ? "" : Before + Text + After;
  };
  if (Kind == FindingKind::Verifier)
    return Rule + Part(" on ", Site.Opcode) + Part(" after ", Site.Pass);
  if (Site.OverflowsStack)
    return Rule + Part(" through ", Site.Frames);
  return Rule + Part(" in pass '", Site.Pass, "'") + Part(" at ", Site.Frames);
}

} // namespace bpfhunt
