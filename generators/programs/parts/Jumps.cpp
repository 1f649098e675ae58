// Labels, gotos and tables of labels. Jumps go anywhere: settleCalls() limits
// the laps of those that loop.

#include "generators/programs/parts/Parts.h"

#include "llvm/ADT/STLExtras.h"

namespace bpfhunt {

constexpr unsigned MaxLabels = 6;
constexpr unsigned AverageEntries = 4;
constexpr unsigned MaxEntries = 8;
constexpr unsigned AverageBlocks = 5;

unsigned chooseLabel(Author &A) {
  unsigned Label = A.Source.below(A.Now.LabelCount);
  A.Now.Targeted.insert(Label);
  return Label;
}

/// An entry of a table: a label, or a row or a struct that holds one.
static Expr *writeEntry(Author &A, const Type *T) {
  if (T->is(TypeKind::Pointer))
    return A.B.labelAddress(chooseLabel(A));
  Expr *First =
      T->isRecord() ? A.B.literal(1) : writeEntry(A, A.B.voidPointer());
  return A.B.list(T, {First, writeEntry(A, A.B.voidPointer())});
}

static void declareTable(Author &A) {
  const Type *Entry = A.B.voidPointer();
  if (A.Features.chance("const-tables", 60))
    Entry = A.Types.derive(TypeKind::Const, Entry);
  bool Static = !A.Features.chance("local-tables", 50);
  if (A.Features.chance("nested-tables", 50))
    Entry =
        A.Source.chance(50)
            ? A.Types.record(TypeKind::Struct, A.Types.freshName("entry"),
                             {{"code", A.Types.intType()}, {"label", Entry}})
            : A.Types.arrayOf(Entry, 2);
  std::vector<Expr *> Entries;
  A.Source.repeat("entry", 1, AverageEntries, MaxEntries,
                  [&] { Entries.push_back(writeEntry(A, Entry)); });
  const Type *T = A.Types.arrayOf(Entry, Entries.size());
  Variable *Table = addLocal(A, T, A.B.list(T, std::move(Entries)));
  if (Static) {
    Table->Kind = Variable::Storage::Global;
    Table->Link = Linkage::Static;
  }
  A.Now.LabelHolders.push_back(Table);
}

static void declareCursor(Author &A) {
  const Type *T = A.B.voidPointer();
  if (A.Features.chance("volatile", 40))
    T = A.Types.derive(TypeKind::Volatile, T);
  A.Now.LabelHolders.push_back(
      addLocal(A, T, A.B.labelAddress(chooseLabel(A))));
}

void declareLabels(Author &A) {
  A.Now.LabelCount = MaxLabels - A.Source.below(MaxLabels - 1);
  bool Computed = A.Features.on("computed-goto");
  unsigned Average = A.Features.on("several-tables") ? 3 : 1;
  A.Source.repeat("table", Computed, Computed ? Average : 0, Computed ? 4 : 0,
                  [&] {
                    if (A.Source.chance(A.Features.weight("label-values", 40)))
                      return declareCursor(A);
                    declareTable(A);
                  });
}

/// A place that holds the address of a label.
static Expr *writeLabelPlace(Author &A) {
  Variable *Holder = A.Source.pick(A.Now.LabelHolders);
  if (Holder != A.Now.LabelHolders.front())
    A.Features.use("several-tables");
  Expr *Place = A.B.variable(Holder);
  while (Place->Ty->is(TypeKind::Array)) {
    Expr *Index = A.Source.chance(90)
                      ? atMost64Bits(A, writePlace(A))
                      : A.B.literal(A.Source.below(*Place->Ty->Count));
    Place = A.B.index(Place, Index);
  }
  return Place->Ty->isRecord() ? A.B.member(Place, 1) : Place;
}

static Expr *writeLabelAddress(Author &A, bool MaySelect = true) {
  enum { Direct, Held, Selected };
  switch (A.Features.choose({{"", 1},
                             {"", A.Now.LabelHolders.empty() ? 0u : 12},
                             {"label-values", MaySelect ? 3u : 0}})) {
  case Direct:
    return A.B.labelAddress(chooseLabel(A));
  case Held:
    return writeLabelPlace(A);
  default:
    Expr *Condition = writeCondition(A);
    Expr *Then = writeLabelAddress(A, /*MaySelect=*/false);
    return A.B.conditional(Condition, Then,
                           writeLabelAddress(A, /*MaySelect=*/false));
  }
}

/// Stores the address of a label in a table or a global, or passes it on.
Stmt *writeLabelValue(Author &A) {
  Builder &B = A.B;
  Expr *Address = writeLabelAddress(A);
  if (A.Source.chance(A.Now.LabelHolders.empty() ? 0 : 70)) {
    Expr *Place = writeLabelPlace(A);
    if (!hasQualifier(Place->Ty, TypeKind::Const))
      return B.perform(B.assign(Place, Address));
  }
  if (!A.Source.chance(40))
    return B.perform(
        B.assign(B.variable(spareGlobal(A, A.B.voidPointer())), Address));
  Function *Taker = declareExtern(A, A.Types.voidType(), {A.B.voidPointer()});
  return B.perform(B.call(Taker, {Address}));
}

Stmt *writeLabel(Author &A) {
  unsigned Label = A.Source.suggested([&](Choices &Dice) {
    return A.Now.Placed.size();
  }) % MaxLabels;
  if (!A.Now.Placed.insert(Label).second)
    return writeAssignment(A);
  return A.B.labelled(StmtKind::Label, Label);
}

static Stmt *writeGoto(Author &A) {
  A.Features.use("goto");
  return A.B.labelled(StmtKind::Goto, chooseLabel(A));
}

static Stmt *writeComputedGoto(Author &A) {
  return A.B.statement(StmtKind::ComputedGoto, writeLabelAddress(A));
}

constexpr Form Jumps[] = {
    {"", 5, writeGoto},
    {"computed-goto", 15, writeComputedGoto},
    {"asm-goto", 5, writeAsmGoto},
    {"may-goto", 10, writeMayGoto},
};

Stmt *writeJump(Author &A) {
  Choices::Scope Whole(A.Source, "jump");
  return writeOneOf(A, Jumps);
}

Stmt *writeConditionalJump(Author &A) {
  Expr *Condition = writeCondition(A);
  return A.B.statement(StmtKind::If, Condition, {writeJump(A)});
}

static Stmt *fallThrough(Author &) { return nullptr; }

constexpr Form BlockEnds[] = {
    {"", 5, fallThrough},       {"", 3, writeReturn},
    {"", 8, writeJump},         {"", 5, writeConditionalJump},
    {"switch", 3, writeSwitch},
};

/// A copy of a statement that holds no others.
static Stmt *copyOf(Author &A, const Stmt *S) {
  Stmt *Copy = A.Code.add(*S);
  Copy->Value = S->Value ? A.B.clone(S->Value) : nullptr;
  return Copy;
}

Block writeLabelledBlocks(Author &A) {
  // Blocks that end alike are what tail merging looks for.
  Stmt *Tail = writeAssignment(A);
  Stmt *Dispatch =
      A.Features.on("computed-goto") ? writeComputedGoto(A) : writeGoto(A);

  Block Body;
  if (A.Source.chance(80))
    Body.push_back(A.Source.chance(40) ? writeConditionalJump(A)
                                       : writeJump(A));
  ++A.Now.Level;
  A.Source.repeat("block", 1, AverageBlocks, MaxLabels, [&] {
    Body.push_back(writeLabel(A));
    A.Source.repeat("line", 0, 1, 3,
                    [&] { Body.push_back(writeStatement(A)); });
    if (A.Features.chance("shared-tails", 60))
      Body.push_back(copyOf(A, Tail));
    if (A.Features.chance("shared-dispatch", 60))
      Body.push_back(copyOf(A, Dispatch));
    else if (Stmt *End = writeOneOf(A, BlockEnds))
      Body.push_back(End);
  });
  --A.Now.Level;
  return Body;
}

} // namespace bpfhunt
