// What the passes over C share: changes to tokens, and proposals made of them.

#ifndef BPFHUNT_REDUCERS_C_CHANGES_H
#define BPFHUNT_REDUCERS_C_CHANGES_H

#include "reducers/c/Syntax.h"
#include "reducers/engine/Pass.h"

#include <memory>

namespace bpfhunt::c {

struct Edit {
  Range Where;
  std::string With;
};

/// Edits that are made together or not at all.
struct Change {
  /// Where it is, for ordering: of two that overlap, the outer one is made.
  Range About;
  std::vector<Edit> Edits;
  /// What it does to the CALL lines, if anything.
  std::function<void(std::vector<Call> &)> Adjust;
};

class Changes {
public:
  explicit Changes(const Case &C);

  const Syntax &syntax() const { return *Outline; }

  void add(Change One) { List.push_back(std::move(One)); }
  void replace(Range Where, const Twine &With);
  void remove(Range Where) { replace(Where, ""); }
  /// Removes what \p Whole has on either side of \p Part.
  void keepOnly(Range Whole, Range Part);
  /// One change for each item of the list that \p Opener opens, if it has
  /// several.
  void removeEachItem(unsigned Opener);

  /// One unit for each change.
  Proposal propose();

private:
  const Case &Input;
  std::shared_ptr<const Syntax> Outline;
  std::vector<Change> List;
};

/// The outline of \p C, which the next pass shares if the source is the same.
std::shared_ptr<const Syntax> outlineOf(const Case &C);

/// The source with \p Edits, which do not overlap.
std::string applyEdits(const Tokens &T, std::vector<Edit> Edits);

/// An item of a list, with the separator on one side of it.
Range withSeparator(ArrayRef<Range> Items, size_t Index);

/// Whether a CALL line names \p Function.
bool isCalled(const Case &C, StringRef Function);

/// Whether anything outside \p Whole names a label or variable declared in it.
bool isUsedOutside(const Syntax &S, Range Whole);

} // namespace bpfhunt::c

#endif
