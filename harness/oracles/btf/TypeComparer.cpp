#include "harness/oracles/btf/TypeComparer.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/BinaryFormat/Dwarf.h"

namespace bpfhunt {

using btf::TypeKind;
using debug::Form;

/// How many pairs distance() looks at, and how many steps a message names.
constexpr size_t MaxTrialPairs = 256, MaxPathSteps = 64;

namespace {
struct Translation {
  StringRef Phrase;
  /// Missing where BTF has no kind for the form.
  TypeKind Becomes;
};
} // namespace

static const Translation &translationOf(Form Is) {
  static constexpr Translation Table[] = {
      {"void", TypeKind::Void},
      {"an integer", TypeKind::Int},
      {"a UTF character type", TypeKind::Int},
      {"a floating-point type", TypeKind::Float},
      {"a pointer", TypeKind::Pointer},
      {"a reference", TypeKind::Pointer},
      {"a typedef", TypeKind::Typedef},
      {"a qualified type", TypeKind::Const},
      {"a qualified type", TypeKind::Volatile},
      {"a qualified type", TypeKind::Restrict},
      {"an _Atomic type", TypeKind::Missing},
      {"an array", TypeKind::Array},
      {"a record", TypeKind::Struct},
      {"a class", TypeKind::Struct},
      {"a record", TypeKind::Union},
      {"a variant part", TypeKind::Union},
      {"an enum", TypeKind::Enum},
      {"a function type", TypeKind::Prototype},
      {"a complex type", TypeKind::Missing},
      {"a type that BTF has no kind for", TypeKind::Missing},
      {"a type that BTF has no kind for", TypeKind::Missing},
  };
  static_assert(std::size(Table) == size_t(Form::Other) + 1);
  return Table[size_t(Is)];
}

/// Whether LLVM may have no code at all for the form.
static bool isSkipped(Form Is) {
  return translationOf(Is).Becomes == TypeKind::Missing ||
         llvm::is_contained({Form::Character, Form::Class, Form::Reference},
                            Is);
}

void TypeComparer::enqueue(const Pair &P) {
  if (Seen.insert({P.From, P.To, P.Need.key()}).second)
    Pairs.push_back(P);
}

void TypeComparer::drain() {
  while (Next < Pairs.size() && (!Differences || Next < MaxTrialPairs))
    comparePair(Pairs[Next++]);
}

void TypeComparer::compare(StringRef Name, debug::TypeId From, btf::TypeId To,
                           Demand Need) {
  enqueue({From, To, Need, nullptr, Name});
  drain();
}

unsigned TypeComparer::distance(debug::TypeId From, btf::TypeId To) {
  TypeComparer Trial(Wanted, Source, Book);
  Trial.Differences = 0;
  Trial.compare({}, From, To);
  return *Trial.Differences;
}

/// From the nearest named record, or for a map from its variable.
std::string TypeComparer::pathOf(const Pair &P) const {
  std::string Path;
  const Pair *At = &P;
  for (size_t Steps = 0; At && Steps < MaxPathSteps; At = At->Parent, ++Steps) {
    const debug::Type &T = Wanted[At->From];
    if (T.isRecord() && !T.Name.empty() && !At->Need.isInMap())
      return T.Name.str() + Path;
    if (!At->Label.empty())
      Path.insert(0, (At->Parent ? "." : "") + At->Label.str());
  }
  return At ? ".." + Path : Path;
}

bool TypeComparer::hasNamesake(const debug::Type &T) {
  if (T.Name.empty() || (!T.isRecord() && T.Is != Form::Typedef))
    return false;
  if (!SharedNames) {
    SharedNames.emplace();
    llvm::DenseSet<StringRef> InSource, InBtf;
    for (const debug::Type &Each : Wanted.Types)
      if (!Each.IsDeclaration && !InSource.insert(Each.Name).second)
        SharedNames->insert(Each.Name);
    // DWARF lacks a record that only a relocation names.
    for (const btf::Type &Each : Emitted.Types)
      if (Each.isRecord() && !InBtf.insert(Each.Name).second)
        SharedNames->insert(Each.Name);
  }
  return SharedNames->contains(T.Name);
}

StringRef TypeComparer::causeOnPath(const Pair &P) {
  size_t Steps = 0;
  // A reduced case has two types of one name, or a second use of a map's
  // definition, only if that is what goes wrong.
  for (const Pair *At = &P; At && Steps++ < MaxPathSteps; At = At->Parent) {
    if (hasNamesake(Wanted[At->From]))
      return Replaced;
    if (Emitted[P.To].Is == TypeKind::Forward && At != &P &&
        At->Need.isMapDefinition() && PlainRecords.contains(At->From))
      return "a map's definition was pruned where it was first reached";
  }
  return "";
}

void TypeComparer::differ(const Pair &P, const Twine &Signature,
                          const Twine &InSource, const Twine &InBtf,
                          StringRef Part) {
  if (Differences)
    return void(++*Differences);
  Book.report(Kind::Btf, Signature,
              pathOf(P) + (Part.empty() ? "" : ".") + Part + ": " + InSource +
                  " in " + Source + ", " + InBtf + " in BTF",
              causeOnPath(P));
}

void TypeComparer::compareNumber(const Pair &P, const Twine &Signature,
                                 uint64_t InSource, uint64_t InBtf,
                                 StringRef Unit, StringRef Part) {
  if (InSource == InBtf)
    return;
  bool Overflows = InSource > (Unit == "bytes" ? MaxBytes : UINT32_MAX);
  differ(P, Overflows ? Twine(TooLarge) : Twine(Signature),
         Twine(InSource) + " " + Unit, Twine(InBtf), Part);
  if (!Differences)
    Book.blame(P.To);
}

void TypeComparer::reportKind(const Pair &P) {
  const debug::Type &From = Wanted[P.From];
  const Translation &Expected = translationOf(From.Is);
  const Pair *Holder = P.Parent;
  bool IsAtomic = false;
  for (; Holder && Wanted[Holder->From].isModifier(); Holder = Holder->Parent)
    IsAtomic |= Wanted[Holder->From].Is == Form::Atomic && Holder->To == P.To;
  if (Expected.Becomes == TypeKind::Missing) {
    // `void *` is the nearest that BTF gets to a pointer to such a type, and
    // anything of the right size to the type itself.
    if (Holder && Wanted[Holder->From].Is == Form::Pointer && !P.To)
      return;
    if (From.Size && From.Size == Emitted.sizeOf(P.To))
      return;
  }

  StringRef Phrase = Expected.Phrase;
  if (From.Is == Form::Array && From.Parts.empty())
    Phrase = "an array without dimensions";
  else if (!P.Parent && !P.To && P.Need.isInMap() && !isSkipped(From.Is))
    Phrase = "the type of a variable in .maps";
  else if (IsAtomic && !isSkipped(From.Is))
    Phrase = translationOf(Form::Atomic).Phrase;
  else if (From.Parts.size() > UINT16_MAX)
    Phrase = "a type with over 65535 parts";
  // The id of a type that LLVM skips may be 0 or uninitialised, so the
  // signature does not say what came instead.
  differ(P, Phrase + " is lost or becomes another kind", Expected.Phrase,
         P.To ? Emitted.describe(P.To) : "void");
  if (!Differences && P.Parent && !Emitted[P.Parent->To].isRecord() &&
      P.Parent->To < Emitted.Types.size())
    Book.blame(P.Parent->To);
}

void TypeComparer::compareScalar(const Pair &P) {
  const debug::Type &From = Wanted[P.From];
  const btf::Type &To = Emitted[P.To];
  compareNumber(P, "a basic type has another size", From.Size.value_or(To.Size),
                To.Size, "bytes");
  if (To.Is != TypeKind::Int)
    return;
  // CHAR is only a hint for printing, and LLVM never sets it.
  uint32_t Encoding = From.Encoding == llvm::dwarf::DW_ATE_boolean ? btf::Bool
                      : From.isSigned() ? btf::Signed
                                        : btf::Unsigned;
  if (Encoding != (To.intEncoding() & ~btf::Char))
    differ(P, "an integer has another encoding", "encoding " + Twine(Encoding),
           Twine(To.intEncoding()));
  // An integer of odd width takes whole bytes.
  if (llvm::divideCeil(To.intBits(), 8) != To.Size || To.intOffset())
    differ(P, "an integer's bits do not fill its size",
           Twine(To.Size) + " bytes", Twine(To.intBits()) + " bits");
}

void TypeComparer::compareDerived(const Pair &P) {
  const debug::Type &From = Wanted[P.From];
  if (From.Is == Form::Typedef && !Differences)
    compareTags(From.Name, P.To, "a typedef", From.DeclTags, {});

  // BTF chains type tags between a type and its base, outermost first.
  SmallVector<StringRef> Tags;
  btf::TypeId Base = Emitted[P.To].Target;
  for (; Emitted[Base].Is == TypeKind::TypeTag &&
         Tags.size() <= From.TypeTags.size();
       Base = Emitted[Base].Target) {
    Tags.insert(Tags.begin(), Emitted[Base].Name);
    if (!Differences)
      Book.markCompared(Base);
  }
  if (!llvm::equal(Tags, From.TypeTags)) {
    differ(P, "the type tags of " + translationOf(From.Is).Phrase + " differ",
           "tags [" + llvm::join(From.TypeTags, ", ") + "]",
           "[" + llvm::join(Tags, ", ") + "]");
    if (Emitted[Base].Is == TypeKind::TypeTag)
      return;
  }
  enqueue({From.Base, Base, P.Need.through(From.Is), &P});
}

void TypeComparer::compareArray(const Pair &P) {
  const debug::Type &From = Wanted[P.From];
  // Each dimension is an ARRAY of its own. An array that states none is one
  // ARRAY of any length.
  Pair Row = P;
  for (size_t I = 0; I < std::max<size_t>(From.Parts.size(), 1); ++I) {
    const btf::Type &To = Emitted[Row.To];
    if (To.Is != TypeKind::Array)
      return differ(P, "an array has too few dimensions",
                    Twine(From.Parts.size()) + " dimensions", Twine(I));
    if (!Differences)
      Book.markCompared(Row.To);
    if (I < From.Parts.size() && From.Parts[I].Value) {
      // LLVM 9 flattens the dimensions into one, as btf.rst describes.
      if (I == 0 && From.Parts.size() > 1 &&
          Emitted[To.Target].Is != TypeKind::Array &&
          Emitted.sizeOf(Row.To) == Wanted.sizeOf(P.From)) {
        Row.To = To.Target;
        break;
      }
      compareNumber(Row, "an array has another number of elements",
                    *From.Parts[I].Value, To.Extra, "elements");
    }
    Row.To = To.Target;
  }
  enqueue({From.Base, Row.To, P.Need.through(Form::Array), &P});
}

void TypeComparer::comparePrototype(const Pair &P) {
  const debug::Type &From = Wanted[P.From];
  const btf::Type &To = Emitted[P.To];
  Demand Need = P.Need.through(Form::Prototype);
  enqueue({From.Base, To.Target, Need, &P, "(result)"});
  if (From.Parts.size() != To.Entries.size())
    return differ(P, "a prototype has another number of parameters",
                  Twine(From.Parts.size()) + " parameters",
                  Twine(To.Entries.size()));
  for (auto [Parameter, Entry] : llvm::zip(From.Parts, To.Entries))
    enqueue({Parameter.Type, Entry.Type, Need, &P,
             Parameter.Name.empty() ? "(parameter)" : Parameter.Name});
}

void TypeComparer::comparePair(const Pair &P) {
  const debug::Type &From = Wanted[P.From];
  const btf::Type &To = Emitted[P.To];
  // BTF drops _Atomic, and the base type stands in.
  if (From.Is == Form::Atomic)
    return enqueue({From.Base, P.To, P.Need.through(From.Is), &P});

  bool SameKind = From.Is == Form::Enum
                      ? To.isEnum()
                      : To.Is == translationOf(From.Is).Becomes &&
                            To.Is != TypeKind::Missing;
  if (From.isRecord() && (To.isRecord() || To.Is == TypeKind::Forward) &&
      From.Name == To.Name && !From.Name.empty() && P.Parent) {
    // A trial leaves the choice among namesakes to the walk that started it.
    if (!Differences && isNamesake(P.From, P.To))
      return differ(P, Replaced, "one '" + From.Name + "'",
                    "another, " + Emitted.describe(P.To) + ",");
  }
  if (From.isRecord() &&
      (To.Is == TypeKind::Forward || (From.IsDeclaration && To.isRecord())))
    return compareForward(P);
  if (!SameKind)
    return reportKind(P);
  if (!Differences)
    Book.markCompared(P.To);

  // The kernel allows no name on the other kinds.
  bool KeepsName = From.isRecord() || From.Is == Form::Enum ||
                   From.Is == Form::Typedef || From.Is <= Form::Float;
  // The id of a type that LLVM skips may happen to name one of the right kind.
  if (KeepsName && From.Name != To.Name && isSkipped(From.Is))
    return reportKind(P);
  if (KeepsName && From.Name != To.Name)
    return differ(P, translationOf(From.Is).Phrase + " has another name",
                  "'" + From.Name + "'", Emitted.describe(P.To));

  if (From.isRecord() && !P.Need.isMapDefinition())
    PlainRecords.insert(P.From);
  if (From.isRecord())
    compareRecord(P);
  else if (From.Is == Form::Enum)
    compareEnum(P);
  else if (From.Is == Form::Array)
    compareArray(P);
  else if (From.Is == Form::Prototype)
    comparePrototype(P);
  else if (To.Is == TypeKind::Int || To.Is == TypeKind::Float)
    compareScalar(P);
  else if (From.Is != Form::Void)
    compareDerived(P);
}

} // namespace bpfhunt
