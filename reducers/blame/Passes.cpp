#include "reducers/blame/Passes.h"

#include "harness/support/Text.h"

namespace bpfhunt {

Expected<bool> shows(Judge &J, const Case &C, const Finding &F) {
  Expected<Verdict> V = J.judge(C, {.Only = F.Is, .TrustsCalls = true});
  if (!V)
    return V.takeError();
  // One piece of wrong code may trap or return a wrong value, as chance has it.
  if (F.Is == Kind::WrongCode)
    return llvm::any_of(V->Findings,
                        [&](const Finding &G) { return G.Is == F.Is; });
  return V->find(F.Signature) != nullptr;
}

Case withOption(Case C, StringRef Option) {
  Command &Last = C.Pipeline.back();
  if (Last.Program == Tool::Clang)
    Last.Flags.push_back("-mllvm");
  Last.Flags.push_back(Option.str());
  return C;
}

Case withPassLimit(const Case &C, size_t Limit) {
  return withOption(C, "-opt-bisect-limit=" + std::to_string(Limit));
}

static Expected<std::vector<GuiltyPass>> listPasses(Judge &J, const Case &C) {
  constexpr size_t NoLimit = 1 << 30;
  Expected<Compilation> Log = J.compiler().compile(withPassLimit(C, NoLimit));
  if (!Log)
    return Log.takeError();
  std::vector<GuiltyPass> Passes;
  bool InCodeGenerator = C.Pipeline.back().Program == Tool::Llc;
  for (StringRef Line : splitLines(Log->Process.Stderr)) {
    size_t Number;
    if (!Line.consume_front("BISECT: running pass (") ||
        Line.consumeInteger(10, Number) || Number > NoLimit)
      continue;
    // Only the code generator still uses the old pass manager, which says this.
    InCodeGenerator |= Line.contains(" on function (");
    // The middle of a very long log is cut out.
    Passes.resize(std::max(Passes.size(), Number), {"", InCodeGenerator});
    if (Number)
      Passes[Number - 1].Name = between(Line, ") ", " on ");
  }
  return Passes;
}

Expected<GuiltyPass> bisectPasses(Judge &J, const Case &C, const Finding &F) {
  std::vector<GuiltyPass> Passes;
  if (Error E = listPasses(J, C).moveInto(Passes))
    return E;
  // The least limit at which it shows lies in [Least, Most]. The first try is
  // the start of the code generator: a pass there is judged on the same input
  // as in the real compile.
  size_t Least = 0, Most = Passes.size();
  size_t Limit = llvm::count_if(
      Passes, [](const GuiltyPass &P) { return !P.InCodeGenerator; });
  for (; Least < Most; Limit = (Least + Most) / 2) {
    Expected<bool> Shows = shows(J, withPassLimit(C, Limit), F);
    if (!Shows)
      return Shows.takeError();
    if (*Shows)
      Most = Limit;
    else
      Least = Limit + 1;
  }
  if (!Most)
    return GuiltyPass();
  Passes[Most - 1].Number = Most;
  return Passes[Most - 1];
}

} // namespace bpfhunt
