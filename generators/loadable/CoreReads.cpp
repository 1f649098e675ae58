// Reads of the current task through CO-RE: directly, by a helper as libbpf's
// BPF_CORE_READ does, and of a member that may not exist.

#include "generators/loadable/Constructs.h"
#include "generators/model/Queries.h"

namespace bpfhunt::loadable {

constexpr unsigned MaxHops = 2;

/// `T to; bpf_probe_read_kernel(&to, sizeof to, &place);`, or a plain load.
static Expr *read(Writer &W, Expr *Place, StringRef Role, bool ByHelper) {
  Builder &B = W.B;
  if (!ByHelper || !W.takeStack(Place->Ty->size()))
    return Place;
  Variable *To = W.declare(Role, Place->Ty, B.literal(0));
  W.perform(callHelper(W, Helper::ReadKernel,
                       {B.addressOf(B.variable(To)), B.literal(To->Ty->size()),
                        B.addressOf(Place)}));
  return B.variable(To);
}

void writeTaskRead(Writer &W) {
  Builder &B = W.B;
  const Layout &L = taskLayout();
  const unsigned Parent = L.Fields.size(), Absent = Parent + 1;
  const Type *T = W.recordFor(L, [&](Type &New) {
    New.Attrs.AccessIndex = true;
    New.Members.push_back({"real_parent", W.Types.pointerTo(&New)});
    New.Members.push_back({"of_another_kernel", W.unsignedType(4)});
  });
  Expr *Task = B.variable(W.declare(L.Pointer, W.Types.pointerTo(T),
                                    callHelper(W, Helper::CurrentTask)));
  // What a helper has read is only a number, so all that follows needs one too.
  bool ByHelper = W.Source.chance(50) && W.StackLeft >= 8 * (MaxHops + 1);
  W.Source.repeat("hop", 0, 1, MaxHops, [&] {
    Task = read(W, B.member(B.deref(Task), Parent), "parent", ByHelper);
  });

  unsigned Number = W.Source.below(L.Fields.size());
  if (W.Features.chance("core-queries", 40)) {
    Number = W.Source.chance(50) ? Absent : Number;
    Expr *Asked = B.member(B.deref(B.clone(Task)), Number);
    W.require(B.fieldInfo(Asked, FieldExists));
  }
  Expr *Place = B.member(B.deref(B.clone(Task)), Number);
  if (Place->Ty->is(TypeKind::Array))
    Place = B.index(Place, B.literal(W.Source.below(*Place->Ty->Count)));
  if (!ByHelper)
    W.offer(B.member(B.deref(Task), W.Source.below(L.Fields.size())),
            /*IsWritable=*/false);
  W.offer(read(W, Place, "field", ByHelper), /*IsWritable=*/false);
  use(W, writeValue(W));
}

} // namespace bpfhunt::loadable
