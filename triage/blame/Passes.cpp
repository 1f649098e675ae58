#include "triage/blame/Passes.h"

#include "harness/support/Text.h"

namespace bpfhunt {

Case withPassLimit(const Case &C, size_t Limit) {
  return withOption(C, "-opt-bisect-limit=" + Twine(Limit));
}

std::vector<GuiltyPass> listPasses(Experiment &Try, const Case &C) {
  constexpr size_t NoLimit = 1 << 30;
  std::string Log = Try.compile(withPassLimit(C, NoLimit)).Process.Stderr;
  std::vector<GuiltyPass> Passes;
  bool InCodeGenerator = C.Pipeline.back().Program == Tool::Llc;
  for (StringRef Line : splitLines(Log)) {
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

GuiltyPass bisectPasses(Experiment &Try, const Case &C) {
  std::vector<GuiltyPass> Passes = listPasses(Try, C);
  // The least limit at which it shows lies in [Least, Most]. The first try is
  // the start of the code generator: a pass there is judged on the same input
  // as in the real compile.
  size_t Least = 0, Most = Passes.size();
  size_t Limit = llvm::count_if(
      Passes, [](const GuiltyPass &P) { return !P.InCodeGenerator; });
  for (; Least < Most; Limit = (Least + Most) / 2) {
    if (Try.shows(withPassLimit(C, Limit)))
      Most = Limit;
    else
      Least = Limit + 1;
  }
  if (!Most)
    return GuiltyPass();
  Passes[Most - 1].Number = Most;
  return Passes[Most - 1];
}

bool selectsInstructions(const GuiltyPass &Pass) {
  return containsAny(Pass.Name, {"DAG->DAG", "-isel"});
}

/// The passes of the code generator that work on IR, or select instructions,
/// expose far more faults than they have.
static bool preparesLowering(const GuiltyPass &Pass) {
  return selectsInstructions(Pass) ||
         containsAny(Pass.Name,
                     {"CodeGen Prepare", "codegenprepare", "Loop Strength",
                      "Constant Hoisting", "Canonicalize Freeze", "loop-reduce",
                      "consthoist", "canon-freeze"});
}

std::string guiltyCodeGeneratorPass(Experiment &Try, const Case &C) {
  GuiltyPass Pass = bisectPasses(Try, C);
  if (preparesLowering(Pass))
    return "";
  if (Pass.InCodeGenerator)
    return Try.isCured(withPassLimit(C, Pass.Number - 1)) ? Pass.Name : "";
  // BPF's own IR pass cannot be skipped, but the pipeline can start after it.
  return Try.isCured(withOption(withPassLimit(C, Pass.Number),
                                "-start-before=gc-lowering"))
             ? BackendIRPass.str()
             : "";
}

} // namespace bpfhunt
