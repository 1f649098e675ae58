#include "harness/machines/reference/Storage.h"

namespace bpfhunt::ref {

using world::shiftOfByte;
using world::Sort;

static constexpr size_t MaxDisturbed = 16;

void toCells(const Value &V, unsigned Width, bool LittleEndian,
             llvm::MutableArrayRef<Cell> Cells) {
  // The bits that fill up the last byte are unspecified.
  Bits Unknown = V.Unknown | ~maskOf(Width);
  for (auto [Index, C] : llvm::enumerate(Cells)) {
    unsigned Shift = shiftOfByte(Index, Cells.size(), LittleEndian);
    C = {.Number = uint8_t(V.Number >> Shift),
         .Unknown = uint8_t(Unknown >> Shift),
         .IsTouched = true,
         .IsPoison = V.IsPoison,
         .Part = uint8_t(Shift / 8),
         .Term = V.Term,
         .Object = V.Object};
  }
}

void Storage::start(world::World &In) {
  Outside = &In;
  Stack.clear();
  Pages.clear();
  Changed.clear();
  Used.clear();
  Last = {};
}

ObjectId Storage::allocate(uint64_t Size, uint32_t Alignment) {
  ObjectId Id = nextObject();
  // The kernel aligns a frame to eight bytes, whatever its objects ask for.
  Stack.push_back({.Alignment = std::min(Alignment, 8u),
                   .Address = privateAddress(Id),
                   .Size = Size});
  return Id;
}

void Storage::setAlive(ObjectId OnStack, bool IsAlive) {
  Object &O = Stack[OnStack - M.Globals.size()];
  O.IsAlive = IsAlive;
  for (uint64_t Offset = 0; IsAlive && Offset < O.Size; Offset += PageCells)
    if (Page *Old = Pages.lookup((O.Address + Offset) / PageCells))
      *Old = {};
}

Cell &Storage::cell(uint64_t Address) {
  uint64_t Number = Address / PageCells;
  if (Last.first != Number || !Last.second) {
    Page *&Found = Pages[Number];
    if (!Found) {
      if (Pages.size() > Pool.size())
        Pool.emplace_back();
      Found = &(Pool[Pages.size() - 1] = {});
    }
    Last = {Number, Found};
  }
  return (*Last.second)[Address % PageCells];
}

/// Gives at most eight cells what they hold before any store.
void Storage::touch(Location At, unsigned Bytes, Sort Expected) {
  unsigned Touched = 0;
  while (Touched < Bytes && cell(At.Address + Touched).IsTouched)
    ++Touched;
  if (Touched == Bytes || At.Object >= M.Globals.size())
    return;
  const Global &G = M.Globals[At.Object];
  uint64_t Offset = At.Address - G.Address, Place = G.Place + Offset;
  bool IsDefined = G.Kind == Object::Role::Variable;
  Cell Cells[8];
  uint64_t Number = IsDefined ? 0 : Outside->read(Place, Bytes, Expected);
  toCells({Number}, Bytes * 8, M.LittleEndian, {Cells, Bytes});
  for (unsigned I = 0; IsDefined && I < Bytes; ++I) {
    std::optional<uint8_t> Set =
        G.IsSettable ? Outside->assigned(Place + I) : std::nullopt;
    if (Set)
      Cells[I].Number = *Set;
    else if (!G.Initial.empty())
      Cells[I] = G.Initial[Offset + I];
    Number |= uint64_t(Cells[I].Number)
              << shiftOfByte(I, Bytes, M.LittleEndian);
  }
  TermId Term = !IsDefined || G.IsSettable
                    ? Log.input(Place, Bytes, Number, Expected)
                    : 0;
  for (unsigned I = 0; I < Bytes; ++I) {
    Cell &C = cell(At.Address + I);
    if (C.IsTouched)
      continue;
    Cells[I].History = C.History;
    C = Cells[I];
    C.IsTouched = true;
    if (Term && !C.Object) {
      C.Term = Term;
      C.Part = shiftOfByte(I, Bytes, M.LittleEndian) / 8;
    }
  }
}

/// \p Cells start with the lowest byte of the number.
TermId Storage::termOf(ArrayRef<Cell> Cells, Bits Number, Sort Expected) {
  unsigned Width = Cells.size() * 8;
  if (llvm::none_of(Cells, [](const Cell &C) { return C.Term; }))
    return 0;
  if (Width > 64)
    return Terms::Opaque;
  TermId Whole = 0;
  for (unsigned Begin = 0, End; Begin < Cells.size(); Begin = End) {
    const Cell &First = Cells[Begin];
    for (End = Begin + 1; End < Cells.size() && Cells[End].Term == First.Term &&
                          Cells[End].Part == First.Part + End - Begin;)
      ++End;
    unsigned Bytes = End - Begin;
    uint64_t Part = Number >> Begin * 8 & maskOf(Bytes * 8);
    Term Source = Log[First.Term];
    unsigned Has = Source.Width / 8;
    TermId Piece =
        First.Term <= Terms::Opaque ? Log.of({Part}, Bytes * 8)
        : Source.Code == Opcode::Input && Bytes < Has &&
                !Outside->Names.isRoot(Source.Place)
            ? Log.input(Source.Place + (M.LittleEndian
                                            ? First.Part
                                            : Has - First.Part - Bytes),
                        Bytes, Part, Expected)
            : Log.extract(First.Term, First.Part * 8, Bytes * 8);
    Piece = Log.extract(Piece, 0, Width);
    if (Begin)
      Piece = Log.add(Opcode::Shl, Width, Bits(Part) << Begin * 8, Piece,
                      Log.of({Begin * 8}, Width));
    Whole = Begin ? Log.add(Opcode::Or, Width, Number & maskOf(End * 8), Whole,
                            Piece)
                  : Piece;
  }
  return Whole;
}

void Storage::noteUse(Location At, unsigned Bytes) {
  if (Bytes <= 8 && Used.size() < MaxDisturbed && !isPrivate(At.Object) &&
      !(*this)[At.Object].IsConstant)
    Used.emplace_back(At, Bytes);
}

Value Storage::load(Location At, unsigned Width, Sort Expected) {
  unsigned Bytes = (Width + 7) / 8;
  for (unsigned Done = 0; Done < Bytes; Done += 8)
    touch(At + Done, std::min(Bytes - Done, 8u), Expected);

  Cell Cells[MaxWidth / 8];
  for (unsigned I = 0; I < Bytes; ++I)
    Cells[shiftOfByte(I, Bytes, M.LittleEndian) / 8] = cell(At.Address + I);
  Value V{.Object = Bytes == 8 ? Cells[0].Object : 0};
  for (unsigned I = 0; V.Object && I < Bytes; ++I)
    if (Cells[I].Object != V.Object || Cells[I].Part != I)
      V.Object = 0;
  for (unsigned I = 0; I < Bytes; ++I) {
    const Cell &C = Cells[I];
    bool IsTorn = !V.Object && isPrivate(C.Object);
    V.Number |= Bits(IsTorn ? 0 : C.Number) << I * 8;
    V.Unknown |= Bits(IsTorn ? 0xff : C.Unknown) << I * 8;
    V.IsPoison |= C.IsPoison;
  }
  V.Term = termOf({Cells, Bytes}, V.Number, Expected);
  // Such a load is defined only for what a store of its type has left.
  if (V.IsPoison || (V.Number | V.Unknown) > maskOf(Width))
    return Value::poison(V.Term);
  if (Width % 8)
    V.Term = Log.extract(V.Term, 0, Width);
  return V;
}

void Storage::write(Location At, const Cell &New) {
  Cell &C = cell(At.Address);
  bool IsShared = !isPrivate(At.Object);
  if (IsShared && !C.IsChanged)
    Changed.push_back(At);
  uint32_t History = C.History;
  C = New;
  C.IsTouched = true;
  C.IsChanged = IsShared;
  C.History = History;
}

void Storage::store(Location At, unsigned Width, const Value &V) {
  Cell Cells[MaxWidth / 8];
  unsigned Bytes = (Width + 7) / 8;
  toCells(V, Width, M.LittleEndian, {Cells, Bytes});
  for (unsigned I = 0; I < Bytes; ++I)
    write(At + I, Cells[I]);
}

/// The largest power of two, up to eight, that \p Address and \p Left allow.
static unsigned chunkAt(uint64_t Address, uint64_t Left) {
  return llvm::bit_floor(std::min(llvm::MinAlign(Address, 8), Left));
}

void Storage::copy(Location To, Location From, uint64_t Bytes) {
  for (uint64_t Done = 0, Chunk; Done < Bytes; Done += Chunk)
    touch(From + Done, Chunk = chunkAt(From.Address + Done, Bytes - Done),
          Sort::Integer);
  for (uint64_t Done = 0; Done < Bytes; ++Done) {
    uint64_t Offset = To.Address < From.Address ? Done : Bytes - 1 - Done;
    write(To + Offset, Cell(cell(From.Address + Offset)));
  }
}

void Storage::fill(Location At, uint64_t Place, uint64_t Bytes) {
  for (uint64_t Done = 0, Chunk; Done < Bytes; Done += Chunk) {
    Chunk = chunkAt(Done, Bytes - Done);
    uint64_t Number = Outside->read(Place + Done, Chunk, Sort::Integer);
    store(At + Done, Chunk * 8,
          {.Number = Number,
           .Term = Log.input(Place + Done, Chunk, Number, Sort::Integer)});
    for (unsigned I = 0; I < Chunk; ++I)
      cell(At.Address + Done + I).History = 0;
  }
}

void Storage::disturb(uint64_t Place) {
  for (auto [At, Bytes] : std::exchange(Used, {})) {
    // An integer that serves as a pointer has to stay one.
    if (world::mix(Outside->Seed, Place) % 2 &&
        !Log[cell(At.Address).Term].IsBase)
      fill(At, Place, Bytes);
    Place += sizeof(uint64_t);
  }
}

world::Byte Storage::observe(Location At) {
  touch(At, 1, Sort::Integer);
  const Cell &C = cell(At.Address);
  return {C.Number,
          uint8_t(C.IsPoison || isPrivate(C.Object) ? 0 : ~C.Unknown)};
}

std::vector<std::pair<uint64_t, world::Byte>> Storage::takeStores() {
  std::vector<std::pair<uint64_t, world::Byte>> Stores;
  Stores.reserve(Changed.size());
  for (Location At : Changed) {
    cell(At.Address).IsChanged = false;
    Stores.emplace_back(At.Address, observe(At));
  }
  Changed.clear();
  return Stores;
}

} // namespace bpfhunt::ref
