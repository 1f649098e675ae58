#include "harness/readers/btf/Btf.h"
#include "harness/readers/listing/Listing.h"

namespace bpfhunt {

using namespace btf;
using enum TypeKind;

static StringRef linkageOf(const Type &T) {
  return T.Extra == Static ? "static" : T.Extra == Global ? "global" : "extern";
}

static std::string fieldsOf(const Type &T) {
  switch (T.Kind) {
  case Int:
    return formatv("size={0} bits_offset={1} nr_bits={2} encoding={3}", T.Size,
                   T.intOffset(), T.intBits(),
                   T.isSigned()             ? "SIGNED"
                   : T.intEncoding() & Bool ? "BOOL"
                   : T.intEncoding() & Char ? "CHAR"
                                            : "(none)");
  case Array:
    return formatv("type_id={0} index_type_id={1} nr_elems={2}", T.Target,
                   T.IndexType, T.Extra);
  case Enum:
  case Enum64:
    return formatv("encoding={0} size={1} vlen={2}",
                   T.isSigned() ? "SIGNED" : "UNSIGNED", T.Size,
                   T.Entries.size());
  case Struct:
  case Union:
  case DataSection:
    return formatv("size={0} vlen={1}", T.Size, T.Entries.size());
  case Float:
    return formatv("size={0}", T.Size);
  case Forward:
    return T.KindFlag ? "fwd_kind=union" : "fwd_kind=struct";
  case Prototype:
    return formatv("ret_type_id={0} vlen={1}", T.Target, T.Entries.size());
  case Variable:
    return formatv("type_id={0}, linkage={1}", T.Target, linkageOf(T));
  case Function:
    return formatv("type_id={0} linkage={1}", T.Target, linkageOf(T));
  case DeclTag:
    return formatv("type_id={0} component_idx={1}", T.Target, int32_t(T.Extra));
  default:
    return formatv("type_id={0}", T.Target);
  }
}

static StringRef orAnonymous(StringRef Name) {
  return Name.empty() ? "(anon)" : Name;
}

static std::string describeEntry(const Type &Owner, const Entry &E) {
  if (Owner.Kind == DataSection)
    return formatv("type_id={0} offset={1} size={2}", E.Type, E.Value, E.Size);
  std::string Text = formatv("'{0}' ", orAnonymous(E.Name));
  if (Owner.isEnum())
    return Text + "val=" +
           (Owner.isSigned() ? std::to_string(int64_t(E.Value))
                             : std::to_string(E.Value)) +
           (Owner.Kind == Enum64 ? "LL" : "");
  Text += formatv("type_id={0}", E.Type);
  if (Owner.isRecord())
    Text += formatv(" bits_offset={0}", E.Value);
  if (Owner.isRecord() && Owner.KindFlag)
    Text += formatv(" bitfield_size={0}", E.Size);
  return Text;
}

std::string listBtfTypes(const Btf &Info) {
  std::string Listing;
  for (TypeId Id = 1; Id < Info.Types.size(); ++Id) {
    const Type &T = Info[Id];
    Listing += formatv("[{0}] {1} '{2}' {3}\n", Id, nameOf(T.Kind),
                       orAnonymous(T.Name), fieldsOf(T));
    for (const Entry &E : T.Entries)
      Listing += "\t" + describeEntry(T, E) + "\n";
  }
  return Listing;
}

std::string listBtf(const BpfObject &Object) {
  Expected<Btf> Info = Btf::read(Object);
  if (!Info)
    return toString(Info.takeError()) + "\n";
  std::string Listing = listBtfTypes(*Info);
  llvm::raw_string_ostream Out(Listing);
  for (const FunctionRecord &F : Info->Functions)
    Out << F.At.print() << ": " << Info->describe(F.Type) << "\n";
  for (const LineRecord &L : Info->Lines)
    Out << formatv("{0}: line {1}, column {2}\n", L.At.print(), L.Line,
                   L.Column);
  return Listing;
}

} // namespace bpfhunt
