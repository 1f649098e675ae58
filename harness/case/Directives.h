// Finds the directives in a file's comments, however people type them.

#ifndef BPFHUNT_HARNESS_CASE_DIRECTIVES_H
#define BPFHUNT_HARNESS_CASE_DIRECTIVES_H

#include "harness/case/Case.h"

namespace bpfhunt {

struct Directive {
  enum class Kind {
    Run,
    Call,
    Relocate,
    Input,
    Oracles,
    Load,
    Define,
    Redefine
  } What;
  /// Where it starts, from 1.
  unsigned Line = 0;
  /// What follows the colon, with continued lines joined.
  std::string Value;
  /// What to take out of the file so that only code and other comments are
  /// left.
  std::vector<StringRef> Extent;

  /// Whether it is one of lit's, as opposed to one of ours.
  bool isOfLit() const { return What == Kind::Run || What >= Kind::Define; }
};

/// "RUN", "CALL" and so on.
StringRef nameOf(Directive::Kind K);

/// A name in capitals that starts a comment line is always a directive. In any
/// other spelling or place it may be prose, and counts only if what follows it
/// looks like the value of one.
std::vector<Directive> findDirectives(StringRef Text, Language Lang);

} // namespace bpfhunt

#endif
