// Direct access to the packet. A cursor moves through it, and each header is
// checked against the end before it is touched.

#include "generators/loadable/Constructs.h"

namespace bpfhunt::loadable {

constexpr uint64_t MaxSkip = 64;

/// `(void *)(long)ctx->data`
static Expr *packetPointer(Writer &W, Field::Access Which) {
  ArrayRef<Field> Fields = W.Attached.Context.Fields;
  const Field *Found =
      llvm::find_if(Fields, [&](const Field &F) { return F.Allows == Which; });
  Expr *Place =
      W.B.member(W.B.deref(W.B.variable(W.At.Context)), Found - Fields.begin());
  return W.B.cast(W.B.cast(Place, W.longType()), W.voidPointer());
}

static PacketView openPacket(Writer &W) {
  if (W.At.Packet)
    return *W.At.Packet;
  Variable *Cursor = W.declare("cursor", W.voidPointer(),
                               packetPointer(W, Field::PacketStart));
  Variable *End = W.declare("data_end", W.voidPointer(),
                            packetPointer(W, Field::PacketEnd));
  W.At.Packet = {Cursor, End};
  if (W.Features.chance("packet-lengths", 30))
    W.offer(W.B.distance(W.B.variable(End), W.B.variable(Cursor)),
            /*IsWritable=*/false);
  return *W.At.Packet;
}

/// Whether the cursor may go that much further each time that a run comes here.
static bool takeDistance(Writer &W, uint64_t Bytes) {
  Bytes *= W.At.Visits;
  if (Bytes > W.PacketLeft)
    return false;
  W.PacketLeft -= Bytes;
  return true;
}

static void requireWithin(Writer &W, Variable *Header, uint64_t Size) {
  Builder &B = W.B;
  Expr *End = B.variable(W.At.Packet->End), *Start = B.variable(Header);
  enum { NextHeader, Bytes, Reversed, LastByte };
  size_t Form = W.Source.weighted({8, 3, 2, 1});
  Expr *After = Form == NextHeader || Form == Reversed
                    ? B.cast(B.offset(Start, B.literal(1)), W.voidPointer())
                    : B.offset(B.cast(Start, W.voidPointer()), B.literal(Size));
  // The verifier gives `start + size < end` the same range as `<=`, or more.
  W.require(Form == Reversed
                ? B.binary(Op::Ge, End, After)
                : B.binary(Form == LastByte ? Op::Lt : Op::Le, After, End));
}

void writeHeader(Writer &W) {
  Builder &B = W.B;
  PacketView Packet = openPacket(W);
  const Layout *L =
      W.Source.chance(70) ? &W.Source.pick(packetHeaders()) : nullptr;
  bool IsPacked = W.Features.chance("packed-headers", L ? 50 : 0);
  const Type *T =
      L ? W.recordFor(*L, [&](Type &New) { New.Attrs.Packed = IsPacked; })
        : W.unsignedType(1);
  uint64_t Size = L ? L->Size : 1;
  Expr *Start = B.variable(Packet.Cursor);
  bool IsAside = W.Source.chance(W.At.MayLeaveLoop ? 50 : 20);
  if (IsAside)
    Start = B.offset(Start, B.variable(chooseBounded(W, "offset", 0, 255).Var));

  Variable *Header =
      W.declare(L ? L->Pointer : "byte", W.Types.pointerTo(T), Start);
  requireWithin(W, Header, Size);
  W.offer(B.deref(B.variable(Header)), W.may(WritesPacket));
  if (W.Source.chance(IsAside ? 0 : 70) && takeDistance(W, Size))
    W.perform(B.assign(B.variable(Packet.Cursor),
                       B.offset(B.variable(Header), B.literal(1))));
  use(W, writeValue(W));
}

void writePacketSkip(Writer &W) {
  Builder &B = W.B;
  PacketView Packet = openPacket(W);
  Expr *Bytes = B.literal(W.Source.magnitude(1, MaxSkip));
  if (W.Source.chance(70))
    Bytes = B.variable(chooseBounded(W, "length", 0, MaxSkip).Var);
  if (takeDistance(W, MaxSkip))
    W.perform(B.assign(B.variable(Packet.Cursor),
                       B.offset(B.variable(Packet.Cursor), Bytes)));
  writeHeader(W);
}

void writePacketChange(Writer &W) {
  Expr *Call =
      callHelper(W, W.may(IsXdp) ? Helper::XdpAdjustHead : Helper::SkbPullData,
                 {W.B.variable(W.At.Context), writeValue(W)});
  W.require(W.B.unary(Op::LogicalNot, Call));
}

} // namespace bpfhunt::loadable
