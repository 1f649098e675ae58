#include "generators/loadable/Writer.h"

#include "generators/loadable/Constructs.h"

namespace bpfhunt::loadable {

std::string Writer::name(StringRef Role) {
  unsigned Number = ++Names[Role.str()];
  return Role.str() + (Number > 1 ? std::to_string(Number) : "");
}

Variable *Writer::declare(StringRef Role, const Type *T, Expr *Initial) {
  if (Initial->Kind != ExprKind::List)
    Initial = B.convert(Initial, T);
  Variable *V =
      A.Code.add(Variable{name(Role), T, Variable::Storage::Local, Initial});
  emit(B.declare(V));
  return V;
}

Variable *Writer::addGlobal(StringRef Role, const Type *T) {
  return A.Code.Globals.emplace_back(A.Code.add(Variable{name(Role), T}));
}

Variable *Writer::sharedGlobal(StringRef Role,
                               function_ref<const Type *()> MakeType) {
  Variable *&V = SharedGlobals[Role];
  return V ? V : V = addGlobal(Role, MakeType());
}

bool Writer::takeStack(uint64_t Bytes) {
  Bytes = llvm::alignTo(Bytes, 8);
  if (Bytes > StackLeft)
    return false;
  StackLeft -= Bytes;
  return true;
}

Expr *Writer::spelled(std::string Text, const Type *T,
                      std::vector<Expr *> Operands) {
  return A.Code.add(Expr{.Kind = ExprKind::Wrapper,
                         .Ty = T,
                         .Operands = std::move(Operands),
                         .Text = std::move(Text)});
}

void Writer::offer(Expr *Place, bool IsWritable, bool IsShared) {
  const Type *T = Place->Ty;
  if (T->isRecord()) {
    // A record within it is a lock, which only helpers may touch.
    for (auto [Number, M] : llvm::enumerate(T->members()))
      if (!M.Ty->isRecord())
        offer(B.member(B.clone(Place), Number), IsWritable, IsShared);
    return;
  }
  At.Readable.push_back(Place);
  if (IsWritable)
    At.Writable.push_back(Place);
  if (IsShared && T->isIntegral() && T->size() >= 4)
    At.Shared.push_back(Place);
}

void Writer::inBlock(Block &Body, function_ref<void()> Write) {
  Point Outside = At;
  At.Here = &Body;
  ++At.Level;
  Write();
  At = std::move(Outside);
}

void Writer::enterLoop(const Bounded &Counter, bool MayContinue) {
  At.Visits *= Counter.High - Counter.Low + 1;
  At.MayLeaveLoop = true;
  At.MayContinue = MayContinue;
  At.Bounds.push_back(Counter);
  offer(B.variable(Counter.Var), /*IsWritable=*/false);
}

void Writer::leave(Expr *Result) {
  for (Expr *Release : llvm::reverse(At.Releases))
    perform(B.clone(Release));
  emit(B.statement(StmtKind::Return, B.convert(Result, At.Within->Result)));
}

/// The opposite of \p Condition, as a person would write it.
Expr *Writer::negated(Expr *Condition) {
  static constexpr std::pair<Op, Op> Opposites[] = {
      {Op::Eq, Op::Ne},
      {Op::Lt, Op::Ge},
      {Op::Gt, Op::Le},
      {Op::LogicalAnd, Op::LogicalOr}};
  Op &Operator = Condition->Operator;
  if (Operator == Op::LogicalNot)
    return Condition->Operands[0];
  for (auto [One, Other] : Opposites) {
    if (Operator != One && Operator != Other)
      continue;
    Operator = Operator == One ? Other : One;
    if (!isComparison(Operator))
      for (Expr *&Side : Condition->Operands)
        Side = negated(Side);
    return Condition;
  }
  return B.unary(Op::LogicalNot, Condition);
}

void Writer::require(Expr *Good) {
  Choices::Scope Whole(Source, "guard");
  if (Features.chance("joined-guards", 25)) {
    Expr *Other = writeTest(*this);
    Good = Source.chance(50) ? B.binary(Op::LogicalAnd, Other, Good)
                             : B.binary(Op::LogicalAnd, Good, Other);
  }
  enum { Return, Nest, Break, Continue };
  unsigned InLoop = At.MayLeaveLoop;
  size_t Style =
      Source.weighted({6, 4, 12 * InLoop, 4 * InLoop * At.MayContinue});
  Expr *Test = Style == Nest ? Good : negated(Good);
  if (Features.chance("branch-hints", 30))
    Test = B.wrapper(Style == Nest ? "__builtin_expect(!!($0), 1)"
                                   : "__builtin_expect(!!($0), 0)",
                     Test);
  Stmt *If = emit(B.statement(StmtKind::If, Test));
  if (Style == Nest)
    At.Here = &If->Body;
  else if (Style == Return)
    inBlock(If->Body, [&] { leave(B.literal(Source.pick(At.Results))); });
  else
    If->Body = {
        B.statement(Style == Break ? StmtKind::Break : StmtKind::Continue)};
}

const Type *Writer::recordFor(const Layout &L,
                              function_ref<void(Type &)> Complete) {
  for (auto [Known, Record] : Records)
    if (Known == &L)
      return Record;
  Type *Record = Types.declare(TypeKind::Struct, L.Name.str());
  for (const Field &F : L.Fields) {
    const Type *T = unsignedType(F.Size);
    Record->Members.push_back({.Name = F.Name.str(),
                               .Ty = F.Count ? Types.arrayOf(T, F.Count) : T,
                               .BitOffset = uint64_t(F.Offset) * 8});
  }
  if (Complete)
    Complete(*Record);
  Records.emplace_back(&L, Record);
  return Record;
}

void Writer::defineRecords() {
  for (auto [L, Record] : Records) {
    std::map<size_t, std::vector<Expr *>> Uses;
    for (Function *F : A.Code.Functions)
      forEachExpr(F->Body, [&](Expr &E) {
        if (E.Kind == ExprKind::Member && E.Operands[0]->Ty->Plain == Record)
          Uses[E.Value].push_back(&E);
      });

    std::vector<Member> Kept;
    uint64_t End = 0;
    auto PadTo = [&](uint64_t Offset) {
      // With CO-RE the loader finds the offsets, unless they are static.
      if (Offset > End &&
          (!Record->Attrs.AccessIndex || Record->Attrs.StaticOffset))
        Kept.push_back({"unused" + std::to_string(End),
                        Types.arrayOf(unsignedType(1), Offset - End)});
    };
    for (const auto &[Number, Accesses] : Uses) {
      const Member &M = Record->Members[Number];
      PadTo(M.BitOffset / 8);
      End = M.BitOffset / 8 + M.Ty->size();
      for (Expr *Access : Accesses)
        Access->Value = Kept.size();
      Kept.push_back(M);
    }
    PadTo(L->Size);
    Types.define(Record, std::move(Kept), Record->Attrs);
  }
}

} // namespace bpfhunt::loadable
