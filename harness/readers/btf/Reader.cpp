// Decodes .BTF and .BTF.ext.

#include "harness/readers/btf/Btf.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/Support/Endian.h"

namespace bpfhunt::btf {
namespace {

constexpr uint32_t HeaderBytes = 24, CoreHeaderBytes = 32,
                   DraftHeaderBytes = 40;

/// Reads the 32-bit words of a part of a section. After the first problem it
/// reads zeros, so callers check once for each record.
class Words {
public:
  Words(const BpfObject &Object, const Section &From)
      : Object(Object), From(From), Rest(From.Data) {
    for (const Relocation &R : From.Relocations)
      if (R.Offset < From.Data.size())
        SymbolAt[R.Offset] = &Object.symbols()[R.Symbol];
  }

  void fail(StringRef Why) {
    if (Problem.empty())
      Problem = Why;
    Rest = {};
  }
  Error takeError() const {
    if (Problem.empty())
      return Error::success();
    return makeError(From.Name + " " + Problem);
  }
  size_t left() const { return Rest.size(); }

  uint32_t next() {
    if (Rest.size() < 4) {
      fail("ends inside a record");
      return 0;
    }
    uint32_t Word =
        llvm::support::endian::read32(Rest.data(), Object.byteOrder());
    Rest = Rest.drop_front(4);
    return Word;
  }
  void skip(size_t Bytes) { Rest = Rest.substr(Bytes); }

  StringRef string() {
    uint32_t Offset = next();
    if (Offset < Strings.size())
      return Strings.data() + Offset; // The table ends in a NUL.
    fail("names a string outside the string table");
    return {};
  }

  /// An offset with its ELF relocation applied, and the section that it is in.
  std::pair<uint64_t, uint32_t> place() {
    const Symbol *Base = Rest.empty()
                             ? nullptr
                             : SymbolAt.lookup(Rest.data() - From.Data.data());
    uint64_t Offset = next();
    if (!Base || !Base->SectionIndex)
      return {Offset, 0};
    return {Offset + Base->Value, Base->SectionIndex};
  }

  /// Reads the part of the header that both sections have. Returns its length.
  uint32_t header() {
    uint32_t Expected = Object.isLittleEndian() ? 0x0001eb9f : 0xeb9f0100;
    if (next() != Expected)
      fail("has the wrong magic number, version or flags");
    uint32_t Length = next();
    if (Length < HeaderBytes || Length > From.Data.size() || Length % 4)
      fail("has a header of impossible length");
    Body = From.Data.substr(Length);
    return Length;
  }

  /// Reads an offset and a length, and returns those bytes.
  StringRef part() {
    uint64_t Offset = next();
    uint64_t Length = next();
    if (Offset + Length > Body.size())
      fail("has a part that runs past its end");
    return Body.substr(Offset, Length);
  }
  void seek(StringRef Part) { Rest = Problem.empty() ? Part : StringRef(); }

  StringRef Body;
  StringRef Strings;

private:
  const BpfObject &Object;
  const Section &From;
  StringRef Rest;
  StringRef Problem;
  llvm::DenseMap<uint64_t, const Symbol *> SymbolAt;
};

} // namespace

static Entry readEntry(Words &In, const Type &Owner) {
  Entry E;
  if (Owner.Kind == TypeKind::DataSection) {
    E.Type = In.next();
    std::tie(E.Value, E.Section) = In.place();
    E.Size = In.next();
    return E;
  }
  E.Name = In.string();
  if (Owner.isEnum()) {
    E.Value = In.next();
    if (Owner.Kind == TypeKind::Enum64)
      E.Value |= uint64_t(In.next()) << 32;
    else if (Owner.KindFlag)
      E.Value = llvm::SignExtend64<32>(E.Value);
    return E;
  }
  E.Type = In.next();
  if (Owner.isRecord()) {
    uint32_t Word = In.next();
    E.Value = Owner.KindFlag ? Word & 0xffffff : Word;
    E.Size = Owner.KindFlag ? Word >> 24 : 0;
  }
  return E;
}

static Type readType(Words &In) {
  Type T;
  T.Name = In.string();
  uint32_t Info = In.next();
  uint32_t SizeOrType = In.next();
  uint32_t Kind = Info >> 24 & 0x7f;
  if (!Kind || Kind >= uint32_t(TypeKind::Missing)) {
    In.fail("has a type of unknown kind");
    return T;
  }
  T.Kind = TypeKind(Kind);
  T.KindFlag = Info >> 31;
  T.Vlen = Info & 0xffffff;

  switch (T.Kind) {
  case TypeKind::Int:
    T.Extra = In.next();
    [[fallthrough]];
  case TypeKind::Float:
  case TypeKind::Forward:
    T.Size = SizeOrType;
    return T;
  case TypeKind::Array:
    T.Size = SizeOrType;
    T.Target = In.next();
    T.IndexType = In.next();
    T.Extra = In.next();
    return T;
  case TypeKind::Function:
    T.Target = SizeOrType;
    T.Extra = std::exchange(T.Vlen, 0);
    return T;
  case TypeKind::Variable:
  case TypeKind::DeclTag:
    T.Extra = In.next();
    [[fallthrough]];
  default:
    T.Target = SizeOrType;
    return T;
  case TypeKind::Prototype:
    T.Target = SizeOrType;
    break;
  case TypeKind::Struct:
  case TypeKind::Union:
  case TypeKind::Enum:
  case TypeKind::Enum64:
  case TypeKind::DataSection:
    T.Size = SizeOrType;
    break;
  }
  if (T.Vlen > In.left()) {
    In.fail("ends inside a record");
    return T;
  }
  T.Entries.reserve(T.Vlen);
  while (T.Entries.size() < T.Vlen)
    T.Entries.push_back(readEntry(In, T));
  return T;
}

static void readTypes(Words &In, Btf &Result) {
  In.header();
  StringRef Types = In.part();
  StringRef Strings = In.part();
  if (Types.begin() != In.Body.begin() || Types.end() != Strings.begin() ||
      Strings.end() != In.Body.end())
    In.fail("has a gap or an overlap between its parts");
  if (Strings.empty() || Strings.front() || Strings.back())
    return In.fail("has a string table without a NUL at each end");
  In.Strings = Strings;
  In.seek(Types);
  while (In.left())
    Result.Types.push_back(readType(In));
}

/// Reads one of the three tables of .BTF.ext, whose records start with a place
/// and take at least \p LeastBytes.
static void readTable(Words &In, StringRef Table, uint32_t LeastBytes,
                      const BpfObject &Object,
                      function_ref<void(const CodePlace &)> ReadRest) {
  if (Table.empty())
    return;
  In.seek(Table);
  uint32_t RecordBytes = In.next();
  if (RecordBytes < LeastBytes || RecordBytes % 4)
    return In.fail("has records of impossible size");
  while (In.left()) {
    CodePlace At;
    At.SectionName = In.string();
    uint64_t Count = In.next();
    if (!Count || Count * RecordBytes > In.left())
      return In.fail("has an impossible number of records for a section");
    while (Count--) {
      std::tie(At.Offset, At.Section) = In.place();
      if (!At.Section)
        if (const Section *Named = Object.findSection(At.SectionName))
          At.Section = Named - Object.sections().data();
      ReadRest(At);
      In.skip(RecordBytes - LeastBytes);
    }
  }
}

static void readExt(Words &In, const BpfObject &Object, Btf &Result) {
  // LLVM 9 writes a longer header, for a draft of CO-RE that no loader reads.
  uint32_t Length = In.header();
  bool HasCore = Length >= CoreHeaderBytes && Length != DraftHeaderBytes;
  StringRef Functions = In.part();
  StringRef Lines = In.part();
  StringRef Relocations = HasCore ? In.part() : "";

  readTable(In, Functions, 8, Object, [&](const CodePlace &At) {
    Result.Functions.push_back({At, In.next()});
  });
  readTable(In, Lines, 16, Object, [&](const CodePlace &At) {
    StringRef File = In.string();
    In.string(); // The text of the line.
    uint32_t Packed = In.next();
    Result.Lines.push_back({At, File, Packed >> LineRecord::ColumnBits,
                            Packed % (1 << LineRecord::ColumnBits)});
  });
  readTable(In, Relocations, 16, Object, [&](const CodePlace &At) {
    Result.Relocations.push_back(
        {At, In.next(), In.string(), CoreKind(In.next())});
  });
}

Expected<Btf> Btf::read(const BpfObject &Object) {
  Btf Result;
  StringRef Strings;
  if (const Section *Types = Object.findSection(".BTF")) {
    Words In(Object, *Types);
    readTypes(In, Result);
    if (Error E = In.takeError())
      return E;
    Strings = In.Strings;
  }
  if (const Section *Ext = Object.findSection(".BTF.ext")) {
    Words In(Object, *Ext);
    In.Strings = Strings;
    readExt(In, Object, Result);
    if (Error E = In.takeError())
      return E;
  }
  Result.resolve();
  return Result;
}

} // namespace bpfhunt::btf
