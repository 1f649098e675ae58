// A function's statements as a control-flow graph, with every Sequence and Nest
// written out and inline assembly replaced by its portable meaning. Building it
// and walking it need no recursion.

#ifndef BPFHUNT_GENERATORS_MODEL_FLOW_H
#define BPFHUNT_GENERATORS_MODEL_FLOW_H

#include "generators/model/Program.h"

namespace bpfhunt {

enum class StepKind {
  Jump,    ///< To Next[0].
  Label,   ///< The same, at the label From.
  Do,      ///< Evaluates Value, then goes to Next[0].
  Declare, ///< Initializes From->Counter, then goes to Next[0].
  Branch,  ///< To Next[0] if Value is not zero, else to Next[1].
  Switch,  ///< To Next[I + 1] if Cases[I] holds Value, else to Next[0].
  ComputedGoto,
  Return, ///< Value may be null.
  Stop,   ///< From is Unreachable or Trap.
};

struct Step {
  StepKind Kind = StepKind::Return;
  Stmt *From = nullptr;
  Expr *Value = nullptr;
  SmallVector<unsigned, 2> Next = {};
  std::vector<const Stmt *> Cases = {};
};

struct Flow {
  /// Control starts at the first, once the locals are initialized.
  std::vector<Step> Steps;
  /// The step of each label's number.
  std::map<unsigned, unsigned> Labels;
};

Flow flowOf(const Function &F);

} // namespace bpfhunt

#endif
