// Maps as libbpf defines them, and lookups. Of the wrappers of the maps family,
// libbpf sees through typedefs and qualifiers only.

#include "generators/loadable/Constructs.h"
#include "generators/programs/parts/Parts.h"

#include <linux/bpf.h>

namespace bpfhunt::loadable {

constexpr unsigned MaxWrappers = 3, Entries = 16, RingBytes = 4096;

/// \p Key and \p Value may be null.
static std::vector<Member> definition(Writer &W, bpf_map_type Kind,
                                      const Type *Key, const Type *Value) {
  std::vector<Member> Members{
      mapNumber(W.Types, "type", Kind),
      mapNumber(W.Types, "max_entries",
                Kind == BPF_MAP_TYPE_RINGBUF ? RingBytes : Entries)};
  for (auto [Name, T] : {std::pair("key", Key), {"value", Value}})
    if (T)
      Members.push_back({Name, W.Types.pointerTo(T)});
  return Members;
}

static Variable *inMapsSection(Variable *V) {
  V->Section = MapsSection;
  return V;
}

Expr *addressOfChannel(Writer &W, Channel Which) {
  static constexpr std::pair<StringRef, bpf_map_type> Channels[] = {
      {"ring", BPF_MAP_TYPE_RINGBUF},
      {"events", BPF_MAP_TYPE_PERF_EVENT_ARRAY},
      {"programs", BPF_MAP_TYPE_PROG_ARRAY}};
  auto [Name, Kind] = Channels[static_cast<size_t>(Which)];
  const Type *Word = Which == Channel::Ring ? nullptr : W.unsignedType(4);
  return W.B.addressOf(W.B.variable(inMapsSection(W.sharedGlobal(Name, [&] {
    return W.Types.record(TypeKind::Struct, "",
                          definition(W, Kind, Word, Word));
  }))));
}

static const Type *wrap(Writer &W, const Type *T) {
  W.Source.repeat("wrapper", 0, W.Features.weight("wrapped-maps", 2),
                  W.Features.weight("wrapped-maps", MaxWrappers), [&] {
                    W.Features.use("wrapped-maps");
                    T = W.Source.chance(T->has(TypeKind::Volatile) ? 0 : 30)
                            ? W.Types.derive(TypeKind::Volatile, T)
                            : W.Types.typedefOf(W.name("map_type"), T);
                  });
  return T;
}

/// The members are of one type, so that no byte of a key is padding.
static const Type *chooseKey(Writer &W) {
  const Type *T = chooseInteger(W.A);
  if (!W.Source.chance(35))
    return T;
  return W.Types.record(TypeKind::Struct, W.name("flow"),
                        {{"source", T}, {"dest", T}});
}

/// A map for each CPU cannot hold a lock.
static MapDefinition defineMap(Writer &W, const Type *Value, bool HasLock) {
  Choices::Scope Whole(W.Source, "map");
  bool IsHash = W.Source.chance(50),
       IsPerCpu = W.Source.chance(HasLock ? 0 : 30);
  const Type *Key = IsHash ? chooseKey(W) : W.unsignedType(4);
  bpf_map_type Kind =
      IsHash ? (IsPerCpu ? BPF_MAP_TYPE_PERCPU_HASH : BPF_MAP_TYPE_HASH)
             : (IsPerCpu ? BPF_MAP_TYPE_PERCPU_ARRAY : BPF_MAP_TYPE_ARRAY);
  std::vector<Member> Members = definition(W, Kind, Key, Value);
  bool IsOuter = W.Features.chance("maps-of-maps", HasLock ? 0 : 40);
  if (IsOuter) {
    const Type *Inner = W.Types.record(TypeKind::Struct, W.name("inner_map"),
                                       std::move(Members));
    Members =
        definition(W, BPF_MAP_TYPE_ARRAY_OF_MAPS, W.unsignedType(4), nullptr);
    Members.push_back(
        {"values", W.Types.arrayOf(W.Types.pointerTo(Inner), std::nullopt)});
  }
  const Type *T =
      wrap(W, W.Types.record(TypeKind::Struct, "", std::move(Members)));
  return {inMapsSection(W.addGlobal("map", T)), Key, Value, IsHash, IsOuter};
}

static const Type *recordOf(Writer &W, std::vector<Member> Members) {
  return W.Types.record(TypeKind::Struct, W.name("entry"), std::move(Members));
}

static MapDefinition chooseMap(Writer &W) {
  Choices::Scope Whole(W.Source, "some map");
  if (W.Source.chance(W.Maps.empty() ? 0 : 50))
    return pickRecent(W.Source, W.Maps);
  std::vector<Member> Members = chooseMembers(W);
  const Type *Value =
      Members.empty() ? W.unsignedType(8) : recordOf(W, std::move(Members));
  return W.Maps.emplace_back(defineMap(W, Value, /*HasLock=*/false));
}

/// An object that holds values, on the stack if there is room.
static Variable *writeObject(Writer &W, StringRef Role, const Type *T) {
  Choices::Scope Whole(W.Source, "object");
  if (!W.takeStack(T->size()))
    return W.addGlobal(Role, T);
  if (!T->isRecord())
    return W.declare(Role, T, writeValue(W));
  std::vector<Expr *> Values;
  for (const Member &M : T->members().take_while(
           [](const Member &M) { return M.Ty->isIntegral(); }))
    Values.push_back(W.B.convert(writeValue(W), M.Ty));
  return W.declare(Role, T, W.B.list(T, std::move(Values)));
}

namespace {
/// One entry of a map that is known to exist.
struct Slot {
  Expr *Map;
  Variable *Key;

  std::vector<Expr *> arguments(Builder &B) const {
    return {B.clone(Map), B.addressOf(B.variable(Key))};
  }
};
} // namespace

static Slot writeSlot(Writer &W, const MapDefinition &Map) {
  Builder &B = W.B;
  Expr *Address = B.addressOf(B.variable(Map.Var));
  if (Map.Var->Ty->has(TypeKind::Volatile))
    Address = B.cast(Address, W.voidPointer());
  if (Map.IsOuter) {
    Slot Outer{Address, writeObject(W, "key", W.unsignedType(4))};
    Address = B.variable(
        W.declare("inner", W.voidPointer(),
                  callHelper(W, Helper::MapLookup, Outer.arguments(B))));
    W.require(B.clone(Address));
  }
  return {Address, writeObject(W, "key", Map.Key)};
}

static void update(Writer &W, const MapDefinition &Map, const Slot &At) {
  std::vector<Expr *> Arguments = At.arguments(W.B);
  Variable *Value = writeObject(W, "fresh", Map.Value);
  llvm::append_values(Arguments, W.B.addressOf(W.B.variable(Value)),
                      W.B.literal(BPF_ANY));
  W.perform(callHelper(W, Helper::MapUpdate, std::move(Arguments)));
}

/// Gives a pointer that may be null.
static Variable *lookUp(Writer &W, const MapDefinition &Map, bool MayRetry) {
  Choices::Scope Whole(W.Source, "lookup");
  Builder &B = W.B;
  Slot At = writeSlot(W, Map);
  Variable *Value =
      W.declare("value", W.Types.pointerTo(Map.Value),
                callHelper(W, Helper::MapLookup, At.arguments(B)));
  if (!W.Features.chance("second-lookups", MayRetry ? 35 : 0))
    return Value;
  // After a miss, the program makes the entry or falls back on another.
  Expr *Missed = B.unary(Op::LogicalNot, B.variable(Value));
  W.inBlock(W.emit(B.statement(StmtKind::If, Missed))->Body, [&] {
    if (W.Source.chance(50))
      update(W, Map, At);
    else
      At.Key = writeObject(W, "key", Map.Key);
    W.perform(B.assign(B.variable(Value),
                       callHelper(W, Helper::MapLookup, At.arguments(B))));
  });
  return Value;
}

static Expr *offerValue(Writer &W, Variable *Pointer) {
  Expr *Value = W.B.deref(W.B.variable(Pointer));
  offerWithBuffers(W, Value, /*IsShared=*/true);
  return Value;
}

Buffer lookUpBuffer(Writer &W, const Type *Array) {
  std::vector<Member> Members = chooseMembers(W);
  Members.push_back({"data", Array});
  MapDefinition Map = W.Maps.emplace_back(
      defineMap(W, recordOf(W, std::move(Members)), /*HasLock=*/false));
  Variable *Value = lookUp(W, Map, /*MayRetry=*/true);
  W.require(W.B.variable(Value));
  offerValue(W, Value);
  return W.At.Buffers.back();
}

void writeLookup(Writer &W) {
  Builder &B = W.B;
  std::vector<Variable *> Values;
  W.Source.repeat("found", 1, W.Features.weight("second-lookups", 2), 2, [&] {
    Values.push_back(lookUp(W, chooseMap(W), /*MayRetry=*/true));
  });
  // A program may only ask whether there is an entry.
  bool IsRead = !W.Source.chance(20);
  Op Joint = IsRead || W.Source.chance(50) ? Op::LogicalAnd : Op::LogicalOr;
  Expr *Found = B.variable(Values.front());
  if (Values.size() > 1)
    Found = B.binary(Joint, Found, B.variable(Values.back()));
  W.require(Found);
  if (IsRead)
    for (Variable *Value : Values)
      offerValue(W, Value);
  Expr *Place = writeSink(W);
  store(W, Place, writeValue(W));
}

void writeMapChange(Writer &W) {
  MapDefinition Map = chooseMap(W);
  Slot At = writeSlot(W, Map);
  if (W.Source.chance(Map.IsHash ? 30 : 0))
    W.perform(callHelper(W, Helper::MapDelete, At.arguments(W.B)));
  else
    update(W, Map, At);
}

void writeLockedUpdate(Writer &W) {
  Builder &B = W.B;
  // The kernel knows a lock by the name of its type.
  if (!W.Lock)
    W.Lock = W.Types.record(TypeKind::Struct, "bpf_spin_lock",
                            {{"val", W.unsignedType(4)}});
  std::vector<Member> Members = chooseMembers(W);
  Members.insert(Members.begin(), {{"lock", W.Lock}, {"tokens", W.longType()}});
  Variable *Value =
      lookUp(W, defineMap(W, recordOf(W, std::move(Members)), /*HasLock=*/true),
             /*MayRetry=*/false);
  W.require(B.variable(Value));
  Expr *Entry = offerValue(W, Value);
  auto Call = [&](Helper Which) {
    W.perform(callHelper(W, Which, {B.addressOf(B.member(B.clone(Entry), 0))}));
  };
  // Nothing may be called while it is held.
  Call(Helper::Lock);
  W.Source.repeat("locked line", 1, 2, 3, [&] {
    Expr *Place = writeSink(W);
    store(W, Place, writeValue(W));
  });
  Call(Helper::Unlock);
}

} // namespace bpfhunt::loadable
