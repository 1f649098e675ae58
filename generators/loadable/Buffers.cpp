// Arrays in each kind of memory, and what is done to their elements.

#include "generators/loadable/Constructs.h"
#include "generators/programs/parts/Parts.h"

namespace bpfhunt::loadable {

constexpr unsigned MaxInitializers = 4, MaxMembers = 4;
/// A copy that needs more moves becomes a call of a library that BPF lacks.
constexpr uint64_t MaxMoves = 96;

static Buffer offerArray(Writer &W, Expr *Array, bool IsWritable) {
  W.offer(Array, IsWritable);
  return W.At.Buffers.emplace_back(Array, *Array->Ty->Count, IsWritable);
}

void offerWithBuffers(Writer &W, Expr *Record, bool IsShared) {
  W.offer(Record, /*IsWritable=*/true, IsShared);
  for (auto [Number, M] : llvm::enumerate(Record->Ty->members()))
    if (M.Ty->is(TypeKind::Array))
      W.At.Buffers.emplace_back(W.B.member(W.B.clone(Record), Number),
                                *M.Ty->Count);
}

std::vector<Member> chooseMembers(Writer &W) {
  static constexpr StringRef Names[MaxMembers] = {"packets", "bytes", "flags",
                                                  "seen"};
  std::vector<Member> Members;
  W.Source.repeat("member", 0, 2, MaxMembers, [&] {
    Members.push_back({Names[Members.size()].str(), chooseInteger(W.A)});
  });
  return Members;
}

static Buffer writeStackArray(Writer &W, const Type *T) {
  std::vector<Expr *> Elements;
  W.Source.repeat("element", 0, 2,
                  std::min<uint64_t>(*T->Count, MaxInitializers),
                  [&] { Elements.push_back(writeValue(W)); });
  Variable *V = W.declare("local", T, W.B.list(T, std::move(Elements)));
  if (W.Source.chance(20))
    V->Attributes = {"aligned(8)"};
  if (W.Features.chance("sized-helpers", 60))
    W.perform(callFiller(W, W.B.variable(V), W.B.literal(T->size()),
                         /*MayBeZero=*/false));
  return offerArray(W, W.B.variable(V), /*IsWritable=*/true);
}

static Buffer writeTable(Writer &W, const Type *T) {
  const Type *Table =
      W.Types.arrayOf(W.Types.derive(TypeKind::Const, T->element()), T->Count);
  std::vector<Expr *> Elements;
  W.Source.repeat("element", 1, 4, std::min<uint64_t>(*T->Count, 8), [&] {
    Elements.push_back(W.B.literal(W.Source.magnitude(1, 127)));
  });
  Variable *V = W.addGlobal("table", Table);
  V->Link = Linkage::Static;
  V->Initial = W.B.list(Table, std::move(Elements));
  return offerArray(W, W.B.variable(V), /*IsWritable=*/false);
}

static Buffer writeNewBuffer(Writer &W, const Type *T, bool IsWritten) {
  Choices::Scope Whole(W.Source, "memory");
  enum { Global, Stack, MapValue, Table };
  unsigned FitsStack = T->size() <= W.StackLeft * 2 / 3;
  switch (W.Features.choose({{"", 6},
                             {"stack-arrays", 8 * FitsStack},
                             {"maps", 5},
                             {"tables", IsWritten ? 0U : 3}})) {
  case Global:
    return offerArray(W, W.B.variable(W.addGlobal("buffer", T)),
                      /*IsWritable=*/true);
  case Stack:
    W.takeStack(T->size());
    return writeStackArray(W, T);
  case MapValue:
    return lookUpBuffer(W, T);
  default:
    return writeTable(W, T);
  }
}

/// `T *chosen = x ? a : b;`
static Buffer writeSelection(Writer &W, const Buffer &One, bool IsWritten) {
  Builder &B = W.B;
  Buffer Other = writeNewBuffer(
      W, W.Types.arrayOf(One.element()->Plain, One.Count), IsWritten);
  bool IsWritable = One.IsWritable && Other.IsWritable;
  const Type *T =
      W.Types.pointerTo(One.IsWritable ? Other.element() : One.element());
  Expr *Choice = B.conditional(writeTest(W), B.convert(B.clone(One.Base), T),
                               B.convert(B.clone(Other.Base), T));
  return W.At.Buffers.emplace_back(B.variable(W.declare("chosen", T, Choice)),
                                   One.Count, IsWritable);
}

Buffer chooseBuffer(Writer &W, BufferNeeds Needs) {
  Choices::Scope Whole(W.Source, "buffer");
  std::vector<Buffer> Fit;
  llvm::copy_if(W.At.Buffers, std::back_inserter(Fit), [&](const Buffer &Old) {
    return Old.Count >= Needs.Count && (Old.IsWritable || !Needs.IsWritten) &&
           (Old.element()->size() == 1 || !Needs.OfBytes);
  });
  if (W.Source.chance(Fit.empty() ? 0 : 60))
    return pickRecent(W.Source, Fit);
  const Type *Element = chooseInteger(W.A);
  if (W.Source.chance(25) || Needs.OfBytes)
    Element = W.unsignedType(1);
  Buffer New =
      writeNewBuffer(W, W.Types.arrayOf(Element, Needs.Count), Needs.IsWritten);
  return W.Features.chance("selected-buffers", 25)
             ? writeSelection(W, New, Needs.IsWritten)
             : New;
}

void writeElementAccess(Writer &W) {
  Builder &B = W.B;
  Bounded N = chooseBounded(W, "index", 0);
  Expr *Index = B.variable(N.Var);
  uint64_t Last = N.High;
  enum { Plain, Later, FromEnd, Sum };
  switch (W.Features.choose({{"", 10},
                             {"index-arithmetic", 3},
                             {"index-arithmetic", 2},
                             {"index-arithmetic", 2}})) {
  case Later: {
    uint64_t Distance = W.Source.magnitude(1, 8);
    Index = B.binary(Op::Add, Index, B.literal(Distance));
    Last += Distance;
    break;
  }
  case FromEnd:
    Index = B.binary(Op::Sub, B.literal(N.High), Index);
    break;
  case Sum: {
    Bounded Start = chooseBounded(W, "start", 0);
    Index = B.binary(Op::Add, B.variable(Start.Var), Index);
    Last += Start.High;
    break;
  }
  }
  bool IsWritten = W.Source.chance(45);
  Buffer In = chooseBuffer(W, {Last + 1, IsWritten});
  Expr *Element = B.index(B.clone(In.Base), Index, In.Count);
  if (IsWritten)
    store(W, Element, writeValue(W));
  else
    use(W, Element);
}

void writeCopy(Writer &W) {
  Builder &B = W.B;
  uint64_t Count = std::min(chooseLength(W), MaxMoves);
  Buffer To = chooseBuffer(W, {Count, /*IsWritten=*/true});
  uint64_t Bytes = Count * To.element()->size();
  Expr Effect{
      .Kind = ExprKind::Fill,
      .Ty = W.Types.voidType(),
      .Operands = {B.convert(B.clone(To.Base), W.voidPointer()), B.literal(0)},
      .Value = Bytes};
  if (W.Source.chance(70)) {
    Buffer From = chooseBuffer(W, {Count});
    Effect.Kind = ExprKind::Copy;
    Effect.Text = "memcpy";
    Effect.Operands[1] = B.convert(B.clone(From.Base), W.voidPointer());
    Effect.Value =
        std::min({Bytes, From.bytes(), MaxMoves * From.element()->size()});
  }
  W.perform(W.A.Code.add(std::move(Effect)));
}

} // namespace bpfhunt::loadable
