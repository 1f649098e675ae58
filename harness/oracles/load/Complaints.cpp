#include "harness/oracles/load/Complaints.h"

#include "llvm/Support/Regex.h"

namespace bpfhunt {

namespace {
struct Rewrite {
  const char *Pattern;
  const char *Instead;
};
} // namespace

/// It leaves the digits of a word such as "u32" alone.
static constexpr Rewrite Numbers = {"(^|[^A-Za-z0-9_])-?(0x[0-9a-f]+|[0-9]+)",
                                    "\\1N"};

static constexpr Rewrite OfVerifier[] = {
    // The register is the allocator's choice.
    {"^R[0-9]+ (is|has|must|tried|cannot) ", "a register \\1 "},
    {"^R[0-9]+ | [Rr][0-9]+($| )", "\\1"},
    {"\\([Rr][0-9]+\\)|[Rr][0-9]+\\(.*\\)", "..."},
    // Which bounds are printed depends on what is known of the value.
    {"[a-z_0-9]+=(-?[0-9][0-9a-fx]*|\\([^)]*\\)|\\[[^]]*\\])", "..."},
    {"\\.\\.\\.[ ,]+\\.\\.\\.", "..."},
    {"[ ,:]*\\.\\.\\.$", ""},
    // The case's functions.
    {" ?\\('[^']*'\\)", ""},
    {"[A-Za-z_][A-Za-z_0-9.]*\\(\\)", "F"},
    Numbers};

static constexpr Rewrite OfLibbpf[] = {
    {" ?'[^']*'", ""}, {" ?\\[[^]]*\\]", ""}, {"\\.$", ""}, Numbers};

/// No rewrite makes anything that it matches itself without end.
static std::string rewrite(StringRef Line, ArrayRef<Rewrite> Rewrites) {
  std::string Text = Line.str();
  for (const Rewrite &R : Rewrites)
    for (llvm::Regex Pattern(R.Pattern); Pattern.match(Text);)
      Text = Pattern.sub(R.Instead, Text);
  return Text;
}

std::string verifierRule(StringRef Line) { return rewrite(Line, OfVerifier); }

std::string libbpfRule(StringRef Line) {
  // The apostrophe would open a quotation.
  return rewrite(rewrite(Line, {{"an't ", "annot "}, {"n't ", " not "}}),
                 OfLibbpf);
}

} // namespace bpfhunt
