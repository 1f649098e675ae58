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
    return formatv("size={0} bits={1}{2}{3}", T.Size, T.intBits(),
                   T.isSigned() ? " signed" : "",
                   T.intEncoding() & Bool ? " bool" : "");
  case Array:
    return formatv("type_id={0} nr_elems={1}", T.Target, T.Extra);
  case Enum:
  case Enum64:
    return formatv("size={0}{1}", T.Size, T.isSigned() ? " signed" : "");
  case Struct:
  case Union:
  case Float:
  case DataSection:
    return formatv("size={0}", T.Size);
  case Forward:
    return T.KindFlag ? "fwd_kind=union" : "fwd_kind=struct";
  case Prototype:
    return formatv("ret_type_id={0}", T.Target);
  case Function:
  case Variable:
    return formatv("type_id={0} linkage={1}", T.Target, linkageOf(T));
  case DeclTag:
    return formatv("type_id={0} component_idx={1}", T.Target, int32_t(T.Extra));
  default:
    return formatv("type_id={0}", T.Target);
  }
}

static std::string describeEntry(const Type &Owner, const Entry &E) {
  if (Owner.Kind == DataSection)
    return formatv("type_id={0} offset={1} size={2}", E.Type, E.Value, E.Size);
  std::string Text = formatv("'{0}' ", E.Name);
  if (Owner.isEnum())
    return Text + "val=" +
           (Owner.isSigned() ? std::to_string(int64_t(E.Value))
                             : std::to_string(E.Value));
  Text += formatv("type_id={0}", E.Type);
  if (Owner.isRecord())
    Text += formatv(" bits_offset={0}", E.Value);
  if (E.Size)
    Text += formatv(" bitfield_size={0}", E.Size);
  return Text;
}

std::string listBtf(const BpfObject &Object) {
  Expected<Btf> Info = Btf::read(Object);
  if (!Info)
    return toString(Info.takeError()) + "\n";
  std::string Listing;
  llvm::raw_string_ostream Out(Listing);
  for (TypeId Id = 1; Id < Info->Types.size(); ++Id) {
    const Type &T = (*Info)[Id];
    Out << Info->describe(Id) << " " << fieldsOf(T) << "\n";
    for (const Entry &E : T.Entries)
      Out << "    " << describeEntry(T, E) << "\n";
  }
  for (const FunctionRecord &F : Info->Functions)
    Out << F.At.print() << ": " << Info->describe(F.Type) << "\n";
  for (const LineRecord &L : Info->Lines)
    Out << formatv("{0}: line {1}, column {2}\n", L.At.print(), L.Line,
                   L.Column);
  return Listing;
}

} // namespace bpfhunt
