#include "reducers/c/Passes.h"
#include "reducers/c/Tokens.h"

#include "clang/Format/Format.h"

namespace bpfhunt {

using c::Tokens;

/// clang-format recurses on brackets, and searches all layouts of a statement.
static constexpr unsigned MaxDepth = 24, MaxStatementTokens = 500,
                          MaxTokens = 20000;

static bool isTooHard(const Tokens &T) {
  unsigned Run = 0;
  for (unsigned I = 0; I < T.size() && Run <= MaxStatementTokens; ++I)
    Run = T.is(I, ";") ? 0 : Run + 1;
  return Run > MaxStatementTokens || T.depth() > MaxDepth ||
         T.size() > MaxTokens;
}

std::string formatC(const std::string &Source) {
  if (isTooHard(Tokens(Source)))
    return Source;
  clang::format::FormatStyle Style = clang::format::getLLVMStyle();
  Style.MaxEmptyLinesToKeep = 0;
  Style.BreakStringLiterals = false;
  std::string Text = StringRef(Source).trim().str() + "\n";
  clang::tooling::Replacements Layout = clang::format::reformat(
      Style, Text, clang::tooling::Range(0, Text.size()));
  return llvm::expectedToOptional(applyAllReplacements(Text, Layout))
      .value_or(Source);
}

} // namespace bpfhunt
