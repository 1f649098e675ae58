// Each atomic operation that BPF has, under each ordering that C allows it.

#include "generators/programs/parts/Parts.h"

namespace bpfhunt {
namespace {

struct Update {
  Op Operator;
  const char *Name;
};

constexpr Update Updates[] = {{Op::Add, "add"},         {Op::Sub, "sub"},
                              {Op::And, "and"},         {Op::Or, "or"},
                              {Op::Xor, "xor"},         {Op::Exchange, ""},
                              {Op::CompareExchange, ""}};

/// BPF has no instruction for these, so they must be refused or right.
constexpr Update RareUpdates[] = {
    {Op::Nand, "nand"}, {Op::Min, "min"}, {Op::Max, "max"}};

/// The first stands for the __sync builtins, which state none.
constexpr StringRef Orderings[] = {"",
                                   "__ATOMIC_RELAXED",
                                   "__ATOMIC_ACQUIRE",
                                   "__ATOMIC_RELEASE",
                                   "__ATOMIC_ACQ_REL",
                                   "__ATOMIC_SEQ_CST"};
constexpr unsigned OrderingWeights[] = {4, 4, 1, 1, 1, 1};

} // namespace

static Expr *writeAtomicPlace(Author &A, uint64_t LeastSize, bool Writable) {
  auto Accepts = [&](const Type *T) {
    return T->is(TypeKind::Integer) && T->size() >= LeastSize && T->size() <= 8;
  };
  const Type *Fallback = chooseInteger(A);
  if (!Accepts(Fallback))
    Fallback = A.Types.integer(64, true);
  // The optimizer turns atomics on a local into plain code.
  return writePlace(A, {.Accepts = Accepts,
                        .Fallback = Fallback,
                        .Writable = Writable,
                        .Aligned = true,
                        .Static = A.Source.chance(A.Now.Root ? 10 : 60)});
}

static std::string spellUpdate(const Update &U, StringRef Ordering,
                               bool GivesNew, const Type *T) {
  bool Sync = Ordering.empty();
  if (U.Operator == Op::Exchange)
    return Sync ? "__sync_lock_test_and_set($0, $1)"
                : formatv("__atomic_exchange_n($0, $1, {0})", Ordering).str();
  if (U.Operator == Op::CompareExchange && Sync)
    return formatv("__sync_{0}_compare_and_swap($0, $1, $2)",
                   GivesNew ? "bool" : "val");
  if (U.Operator == Op::CompareExchange)
    return "__atomic_compare_exchange_n($0, &(" + T->Name + "){$1}, $2, 0, " +
           Ordering.str() + ", __ATOMIC_RELAXED)";
  if (Sync)
    return formatv(GivesNew ? "__sync_{0}_and_fetch($0, $1)"
                            : "__sync_fetch_and_{0}($0, $1)",
                   U.Name);
  return formatv(GivesNew ? "__atomic_{0}_fetch($0, $1, {1})"
                          : "__atomic_fetch_{0}($0, $1, {1})",
                 U.Name, Ordering);
}

Stmt *writeAtomicUpdate(Author &A) {
  // Before v3 only an addition whose result is dropped is sure to compile. The
  // rest must then be refused or right.
  bool HasFetch = A.Supported.has(Capability::FetchAtomics);
  bool Early = A.Features.chance("atomics-before-v3",
                                 HasFetch && A.Compile.Cpu < 3 ? 100 : 0);
  bool Fetches = Early || (HasFetch && A.Compile.Cpu >= 3);
  bool OnlyAdds = !Fetches || A.Source.chance(Early ? 60 : 0);
  Update U = Updates[A.Source.below(OnlyAdds ? 1 : std::size(Updates))];
  StringRef Ordering = Orderings[A.Source.weighted(OrderingWeights)];
  // So must an update of one or two bytes.
  bool Rare = A.Features.chance("rare-atomics", 50);
  bool Composed = Rare && A.Source.chance(50);
  if (Composed) {
    U = A.Source.pick(RareUpdates);
    Ordering = Ordering.empty() ? Orderings[1] : Ordering;
  }
  bool Compares = U.Operator == Op::CompareExchange;
  bool GivesNew =
      A.Source.chance(Fetches && !Composed && U.Operator != Op::Exchange ? 30
                                                                         : 0) ||
      (Compares && !Ordering.empty());

  bool Narrow = A.Compile.hasAlu32() || U.Operator == Op::Add;
  Expr *Place = writeAtomicPlace(A,
                                 Rare && !Composed ? 1
                                 : Narrow          ? 4
                                                   : 8,
                                 /*Writable=*/true);
  const Type *T = Place->Ty->Plain;
  observe(A, Place);
  Expr Atomic{.Kind = ExprKind::Atomic,
              .Ty = Compares && GivesNew ? A.Types.boolType() : T,
              .Operands = {A.B.addressOf(Place)},
              .Operator = U.Operator,
              .Value = GivesNew,
              .Text = spellUpdate(U, Ordering, GivesNew, T)};
  if (Compares)
    Atomic.Operands.push_back(A.B.convert(
        A.Source.chance(40) ? A.B.clone(Place) : writeExpression(A, 0), T));
  Atomic.Operands.push_back(
      A.B.convert(writeExpression(A, A.Source.chance(25)), T));
  Expr *Effect = A.Code.add(std::move(Atomic));
  return Fetches ? writeUseOf(A, Effect) : A.B.perform(Effect);
}

Stmt *writeAtomicAccess(Author &A) {
  bool Stores = A.Source.chance(50);
  bool Ordered = A.Source.chance(70);
  Expr *Place = writeAtomicPlace(A, 1, Stores);
  Expr Atomic{
      ExprKind::Atomic, Place->Ty->Plain, {A.B.addressOf(Place)}, Op::Load};
  if (!Stores) {
    Atomic.Text = formatv("__atomic_load_n($0, __ATOMIC_{0})",
                          Ordered ? "ACQUIRE" : "RELAXED");
    return writeUseOf(A, A.Code.add(std::move(Atomic)));
  }
  observe(A, Place);
  Atomic.Operands.push_back(A.B.convert(writeExpression(A, 1), Atomic.Ty));
  Atomic.Operator = Op::Store;
  Atomic.Ty = A.Types.voidType();
  Atomic.Text = formatv("__atomic_store_n($0, $1, __ATOMIC_{0})",
                        Ordered ? "RELEASE" : "RELAXED");
  return A.B.perform(A.Code.add(std::move(Atomic)));
}

} // namespace bpfhunt
