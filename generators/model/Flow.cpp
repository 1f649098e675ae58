#include "generators/model/Flow.h"

#include "llvm/ADT/STLExtras.h"

namespace bpfhunt {
namespace {

/// What the statements around a statement mean to it.
struct Context {
  unsigned Break = 0;
  unsigned Continue = 0;
  unsigned Switch = 0;
  /// The Nest whose wrapper this is, and how many more wrappers its Hole holds.
  const Stmt *Nest = nullptr;
  uint64_t Remaining = 0;
};

/// A statement that is yet to fill step At and to go on to step Next.
struct Task {
  Stmt *S;
  unsigned At;
  unsigned Next;
  Context Around;
};

class Lowering {
public:
  Flow run(const Function &F);

private:
  unsigned add(Step S = {}) {
    Graph.Steps.push_back(std::move(S));
    return Graph.Steps.size() - 1;
  }
  unsigned label(unsigned Number);
  /// The step at which \p Body starts.
  unsigned plan(const Block &Body, unsigned Next, const Context &Around);
  unsigned planNest(const Stmt *Nest, uint64_t Count, const Task &T);
  Step lowerLoop(const Task &T);
  Step lower(const Task &T);

  Flow Graph;
  std::vector<Task> Pending;
};

} // namespace

static Step jumpTo(unsigned Next) {
  return {.Kind = StepKind::Jump, .Next = {Next}};
}

unsigned Lowering::label(unsigned Number) {
  auto [Entry, New] = Graph.Labels.try_emplace(Number);
  if (New)
    Entry->second = add();
  return Entry->second;
}

unsigned Lowering::plan(const Block &Body, unsigned Next,
                        const Context &Around) {
  for (Stmt *S : llvm::reverse(Body)) {
    unsigned At = S->Kind == StmtKind::Label ? label(S->Number) : add();
    Pending.push_back({S, At, Next, Around});
    Next = At;
  }
  return Next;
}

unsigned Lowering::planNest(const Stmt *Nest, uint64_t Count, const Task &T) {
  if (Count == 0)
    return plan(Nest->Else, T.Next, T.Around);
  Context Inside = T.Around;
  Inside.Nest = Nest;
  Inside.Remaining = Count - 1;
  return plan(Nest->Body, T.Next, Inside);
}

Step Lowering::lowerLoop(const Task &T) {
  Stmt *S = T.S;
  unsigned Test = add();
  Context Inside = T.Around;
  Inside.Break = T.Next;
  Inside.Continue =
      S->Advance ? add({StepKind::Do, S, S->Advance, {Test}}) : Test;
  unsigned Body = plan(S->Body, Inside.Continue, Inside);
  Graph.Steps[Test] = {StepKind::Branch, S, S->Value, {Body, T.Next}};
  if (S->Counter)
    return {StepKind::Declare, S, nullptr, {Test}};
  return jumpTo(S->Kind == StmtKind::DoWhile ? Body : Test);
}

Step Lowering::lower(const Task &T) {
  Stmt *S = T.S;
  auto Then = [&](const Block &Body) { return plan(Body, T.Next, T.Around); };
  switch (S->Kind) {
  case StmtKind::Do:
  case StmtKind::Keep:
    return {StepKind::Do, S, S->Value, {T.Next}};
  case StmtKind::Declare:
    return {StepKind::Declare, S, nullptr, {T.Next}};
  case StmtKind::Scope:
  case StmtKind::Asm:
    return jumpTo(Then(S->Body));
  case StmtKind::If:
    return {StepKind::Branch, S, S->Value, {Then(S->Body), Then(S->Else)}};
  case StmtKind::For:
  case StmtKind::While:
  case StmtKind::DoWhile:
    return lowerLoop(T);
  case StmtKind::Switch: {
    Context Inside = T.Around;
    Inside.Break = T.Next;
    Inside.Switch = T.At;
    plan(S->Body, T.Next, Inside);
    return {StepKind::Switch, S, S->Value, {T.Next}};
  }
  case StmtKind::Case:
    Graph.Steps[T.Around.Switch].Cases.push_back(S);
    Graph.Steps[T.Around.Switch].Next.push_back(T.At);
    return jumpTo(T.Next);
  case StmtKind::Default:
    Graph.Steps[T.Around.Switch].Next[0] = T.At;
    return jumpTo(T.Next);
  case StmtKind::Break:
    return jumpTo(T.Around.Break);
  case StmtKind::Continue:
    return jumpTo(T.Around.Continue);
  case StmtKind::Label:
    return {StepKind::Label, S, nullptr, {Then(S->Body)}};
  case StmtKind::Goto:
    return jumpTo(label(S->Number));
  case StmtKind::ComputedGoto:
    return {StepKind::ComputedGoto, S, S->Value};
  case StmtKind::Return:
    return {StepKind::Return, S, S->Value};
  case StmtKind::Unreachable:
  case StmtKind::Trap:
    return {StepKind::Stop, S, S->Value};
  case StmtKind::Sequence: {
    unsigned Next = T.Next;
    for (uint64_t I = 0; I < S->Number; ++I)
      Next = plan(S->Body, Next, T.Around);
    return jumpTo(Next);
  }
  case StmtKind::Nest:
    return jumpTo(planNest(S, S->Number, T));
  case StmtKind::Hole:
    return jumpTo(planNest(T.Around.Nest, T.Around.Remaining, T));
  }
  llvm_unreachable("unknown statement");
}

Flow Lowering::run(const Function &F) {
  unsigned Entry = add();
  unsigned End = add({StepKind::Return});
  unsigned First = plan(F.Body, End, {});
  Graph.Steps[Entry] = jumpTo(First);
  while (!Pending.empty()) {
    Task T = Pending.back();
    Pending.pop_back();
    Step Lowered = lower(T);
    Graph.Steps[T.At] = std::move(Lowered);
  }
  return std::move(Graph);
}

Flow flowOf(const Function &F) { return Lowering().run(F); }

} // namespace bpfhunt
