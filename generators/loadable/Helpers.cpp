// The kernel's helpers, and the calls that give them memory.

#include "generators/loadable/Constructs.h"

#include <linux/bpf.h>

namespace bpfhunt::loadable {

namespace {
struct HelperInfo {
  StringRef Name;
  unsigned Number;
  /// The result, then the parameters: void, a pointer, a pointer to const, 32
  /// unsigned bits, 64 of them (q), int and long.
  StringRef Signature;
};
} // namespace

#define HELPER(Name, Signature) {"bpf_" #Name, BPF_FUNC_##Name, Signature}

/// In the order of Helper.
constexpr HelperInfo Helpers[] = {HELPER(map_lookup_elem, "ppc"),
                                  HELPER(map_update_elem, "lpccq"),
                                  HELPER(map_delete_elem, "lpc"),
                                  HELPER(ktime_get_ns, "q"),
                                  HELPER(get_prandom_u32, "u"),
                                  HELPER(tail_call, "lppu"),
                                  HELPER(get_current_pid_tgid, "q"),
                                  HELPER(get_current_comm, "lpu"),
                                  HELPER(perf_event_output, "lppqcq"),
                                  HELPER(skb_load_bytes, "lcupu"),
                                  HELPER(skb_pull_data, "lpu"),
                                  HELPER(xdp_adjust_head, "lpi"),
                                  HELPER(spin_lock, "lp"),
                                  HELPER(spin_unlock, "lp"),
                                  HELPER(probe_read_user, "lpuc"),
                                  HELPER(probe_read_kernel, "lpuc"),
                                  HELPER(probe_read_kernel_str, "lpuc"),
                                  HELPER(ringbuf_output, "lpcqq"),
                                  HELPER(ringbuf_reserve, "ppqq"),
                                  HELPER(ringbuf_submit, "vpq"),
                                  HELPER(ringbuf_discard, "vpq"),
                                  HELPER(get_current_task_btf, "p"),
                                  HELPER(loop, "luppq")};

#undef HELPER

static const Type *typeOfLetter(Writer &W, char Letter) {
  TypeTable &Types = W.Types;
  switch (Letter) {
  case 'v':
    return Types.voidType();
  case 'p':
    return W.voidPointer();
  case 'c':
    return Types.pointerTo(Types.derive(TypeKind::Const, Types.voidType()));
  default:
    return Types.integer(Letter == 'u' || Letter == 'i' ? 32 : 64,
                         Letter == 'i' || Letter == 'l');
  }
}

Expr *callHelper(Writer &W, Helper Which, std::vector<Expr *> Arguments) {
  const HelperInfo &Info = Helpers[static_cast<size_t>(Which)];
  Program &P = W.A.Code;
  if (llvm::none_of(P.Functions,
                    [&](Function *F) { return F->Helper == Info.Number; })) {
    Function *F =
        P.add(Function(Info.Name.str(), typeOfLetter(W, Info.Signature.front()),
                       Linkage::Extern));
    F->Helper = Info.Number;
    for (char Letter : Info.Signature.drop_front())
      F->Parameters.push_back(P.add(
          Variable{"", typeOfLetter(W, Letter), Variable::Storage::Parameter}));
  }
  return W.B.call(P.function(Info.Name), std::move(Arguments));
}

Expr *callFiller(Writer &W, Expr *To, Expr *Size, bool MayBeZero) {
  Choices::Scope Whole(W.Source, "filler");
  Builder &B = W.B;
  unsigned HasName = W.may(IsTracing) && !MayBeZero;
  unsigned HasSkb = W.may(LoadsSkbBytes) && W.At.Context && !MayBeZero;
  constexpr Helper Kinds[] = {Helper::ReadKernel, Helper::ReadKernelString,
                              Helper::ReadUser, Helper::Comm,
                              Helper::SkbLoadBytes};
  Helper Which = Kinds[W.Source.weighted(
      {2, 2, W.may(IsTracing) ? 3U : 0, 3 * HasName, 12 * HasSkb})];
  Expr *From = writeValue(W);
  if (Which == Helper::Comm)
    return callHelper(W, Which, {To, Size});
  if (Which == Helper::SkbLoadBytes)
    return callHelper(W, Which, {B.variable(W.At.Context), From, To, Size});
  return callHelper(
      W, Which,
      {To, Size, B.cast(B.cast(From, W.longType()), W.voidPointer())});
}

namespace {
struct Extent {
  Expr *Start, *Size;
  bool MayBeZero;
};
} // namespace

/// A part of a buffer, of a constant or a bounded size.
static Extent writeExtent(Writer &W, bool IsWritten) {
  Choices::Scope Whole(W.Source, "extent");
  Builder &B = W.B;
  std::optional<Bounded> Size, Offset;
  uint64_t Most = chooseLength(W);
  if (W.Source.chance(75)) {
    Size = chooseBounded(W, "size", W.Source.chance(40));
    Most = Size->High;
  }
  if (W.Features.chance("index-arithmetic", 30))
    Offset = chooseBounded(W, "offset", 0);
  // Even an empty part has to start within the buffer.
  Buffer In = chooseBuffer(
      W, {std::max<uint64_t>(Most, 1) + (Offset ? Offset->High : 0), IsWritten,
          /*OfBytes=*/true});
  Expr *Start = B.clone(In.Base);
  if (Offset)
    Start = B.addressOf(B.index(Start, B.variable(Offset->Var), In.Count));
  return {Start, Size ? B.variable(Size->Var) : B.literal(Most),
          Size && !Size->Low};
}

void writeFill(Writer &W) {
  Extent To = writeExtent(W, /*IsWritten=*/true);
  Expr *Call = callFiller(W, To.Start, To.Size, To.MayBeZero);
  if (!W.Source.chance(50))
    return W.perform(Call);
  const Type *T = W.Source.chance(50) ? W.longType() : W.Types.intType();
  W.offer(W.B.variable(W.declare("got", T, Call)), /*IsWritable=*/false);
}

void writeOutput(Writer &W) {
  Builder &B = W.B;
  Extent From = writeExtent(W, /*IsWritten=*/false);
  if (W.Source.chance(W.At.Context ? 50 : 0))
    W.perform(callHelper(
        W, Helper::EventOutput,
        {B.variable(W.At.Context), addressOfChannel(W, Channel::Events),
         B.literal(BPF_F_CURRENT_CPU), From.Start, From.Size}));
  else
    W.perform(callHelper(W, Helper::RingOutput,
                         {addressOfChannel(W, Channel::Ring), From.Start,
                          From.Size, B.literal(0)}));
}

void writeRingRecord(Writer &W) {
  Builder &B = W.B;
  std::vector<Member> Members = chooseMembers(W);
  uint64_t Length = chooseLength(W);
  if (W.Source.chance(50) || Members.empty())
    Members.push_back({"data", W.Types.arrayOf(W.unsignedType(1), Length)});
  const Type *T =
      W.Types.record(TypeKind::Struct, W.name("event"), std::move(Members));
  Variable *Record =
      W.declare("record", W.Types.pointerTo(T),
                callHelper(W, Helper::RingReserve,
                           {addressOfChannel(W, Channel::Ring),
                            B.literal(T->size()), B.literal(0)}));
  auto Release = [&](Helper How) {
    return callHelper(W, How, {B.variable(Record), B.literal(0)});
  };

  // No other condition may join this one, or the record would be lost.
  Stmt *IfReserved = W.emit(B.statement(StmtKind::If, B.variable(Record)));
  W.inBlock(IfReserved->Body, [&] {
    W.At.Releases.push_back(Release(Helper::RingDiscard));
    W.At.MayLeaveLoop = false;
    offerWithBuffers(W, B.deref(B.variable(Record)), /*IsShared=*/false);
    writeBlock(W, 2);
  });
  IfReserved->Body.push_back(B.perform(Release(Helper::RingSubmit)));
}

void writeTailCall(Writer &W) {
  Expr *Slot = W.Source.chance(50) ? writeValue(W) : W.B.literal(0);
  W.perform(callHelper(W, Helper::TailCall,
                       {W.B.variable(W.At.Context),
                        addressOfChannel(W, Channel::Programs), Slot}));
}

} // namespace bpfhunt::loadable
