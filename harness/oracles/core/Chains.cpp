// What is unusual about a chain of accesses in the IR. Each shape is handled by
// its own code in the backend, so a shape stands for a cause.

#include "harness/oracles/core/CoreRules.h"

namespace bpfhunt {

using debug::Form;
using ir::Step;

namespace {
/// From the most ordinary on.
enum class Shape {
  Member,
  Pointer,
  Array,
  Matrix,
  PointerToRows,
  NamedRows,
  SkippedRow,
  Cast,
};
} // namespace

static StringRef nameOf(Shape S) {
  static constexpr StringRef Names[] = {"a member",
                                        "an indexed pointer",
                                        "an array",
                                        "a multi-dimensional array",
                                        "a pointer to rows",
                                        "an array of named rows",
                                        "a row that no intrinsic indexes",
                                        "a cast"};
  return Names[size_t(S)];
}

static Shape shapeOf(const ir::Program &Program, const Step &S) {
  const debug::Type &Into = Program.Info[S.Into];
  bool IsArray = Into.Kind == Form::Array;
  if (S.Parent && !S.Continues) {
    // Under the attribute, clang marks only the first subscript of a matrix.
    const Step &Before = Program.Steps[*S.Parent];
    bool SkipsRow = !Before.IsMember && S.IsMember && Before.Result == S.Into;
    return SkipsRow ? Shape::SkippedRow : Shape::Cast;
  }
  if (S.IsMember)
    return Shape::Member;
  if (Program.Info[S.Result].Kind == Form::Array)
    return IsArray ? Shape::NamedRows : Shape::PointerToRows;
  if (!IsArray)
    return Shape::Pointer;
  return Into.Parts.size() > 1 ? Shape::Matrix : Shape::Array;
}

StringRef shapeOfChain(const ir::Program &Program, uint32_t LastStep) {
  Shape Worst = Shape::Member;
  for (std::optional<uint32_t> At = LastStep; At;
       At = Program.Steps[*At].Parent)
    Worst = std::max(Worst, shapeOf(Program, Program.Steps[*At]));
  return nameOf(Worst);
}

static Shape worstShapeIn(const ir::Program &Program) {
  Shape Worst = Shape::Member;
  for (const Step &S : Program.Steps)
    Worst = std::max(Worst, shapeOf(Program, S));
  return Worst;
}

/// The backend looks through every qualifier but this one.
static bool entersAtomic(const ir::Program &Program) {
  return llvm::any_of(Program.Steps, [&](const Step &S) {
    return S.Parent && Program.Steps[*S.Parent].IsAtomic;
  });
}

std::string causeOfStrayString(const ir::Program &Program) {
  if (entersAtomic(Program))
    return "an access string goes astray within an _Atomic type";
  Shape Worst = worstShapeIn(Program);
  // The backend computes nothing for a string of members, so the two offsets
  // are both clang's.
  if (Worst <= Shape::Pointer &&
      llvm::any_of(Program.Info.Types,
                   [](const debug::Type &T) { return T.Kind == Form::Atomic; }))
    return "the IR and the debug info lay out an _Atomic type differently";
  return StrayString.str() + nameOf(Worst).str();
}

bool hasOddChain(const ir::Program &Program) {
  return worstShapeIn(Program) >= Shape::NamedRows || entersAtomic(Program);
}

bool endsBeforeRecord(const ir::Program &Program, uint32_t LastStep) {
  const Step *At = &Program.Steps[LastStep];
  const debug::Type &Into = Program.Info[At->Into];
  bool AtRow = Into.Kind == Form::Array
                   ? Into.Parts.size() > 1
                   : Program.Info[At->Result].Kind == Form::Array;
  while (!At->IsMember && At->Continues)
    At = &Program.Steps[*At->Parent];
  return AtRow && !At->IsMember;
}

} // namespace bpfhunt
