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

static const Translation &translationOf(Form Kind) {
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
  return Table[size_t(Kind)];
}

/// Whether LLVM may have no code at all for the form.
static bool isSkipped(Form Kind) {
  return translationOf(Kind).Becomes == TypeKind::Missing ||
         llvm::is_contained({Form::Character, Form::Class, Form::Reference},
                            Kind);
}

TypeKind TypeComparer::kindFor(Form Kind) {
  return translationOf(Kind).Becomes;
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
                           RequiredType Need) {
  enqueue({From, To, Need, nullptr, Name});
  drain();
}

unsigned TypeComparer::distance(debug::TypeId From, btf::TypeId To) {
  TypeComparer Trial(Wanted, Source, Log);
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
  if (T.Name.empty() || (!T.isRecord() && T.Kind != Form::Typedef))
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
    if (Emitted[P.To].Kind == TypeKind::Forward && At != &P &&
        At->Need.isMapDefinition() && PlainRecords.contains(At->From))
      return "a map's definition was pruned where it was first reached";
  }
  return "";
}

void TypeComparer::differ(const Pair &P, const Twine &Signature,
                          const Twine &InSource, const Twine &InBtf,
                          StringRef Part, bool Fits) {
  if (Differences)
    return void(++*Differences);
  std::string Path = pathOf(P) + (Part.empty() ? "" : ".") + Part.str();
  Finding &F = Log.report(FindingKind::Btf, Signature,
                          Path + ": " + InSource + " in " + Source + ", " +
                              InBtf + " in BTF",
                          causeOnPath(P));
  F.Places.insert(Path);
  if (F.Wanted)
    return;
  WantedTypes Right = wantedAt(P);
  Right.Fits = Fits;
  want(F, std::move(Right));
}

void TypeComparer::compareNumber(const Pair &P, const Twine &Signature,
                                 uint64_t InSource, uint64_t InBtf,
                                 StringRef Unit, StringRef Part, bool Fits) {
  if (InSource == InBtf)
    return;
  bool Overflows = InSource > (Unit == "bytes" ? MaxBytes : UINT32_MAX);
  // A number that is cut does not make another type the more likely one.
  if (Overflows && Differences)
    return;
  differ(P, Overflows ? Twine(TooLarge) : Twine(Signature),
         Twine(InSource) + " " + Unit, Twine(InBtf), Part,
         Fits && InSource <= UINT32_MAX);
  if (!Differences)
    Log.blame(P.To);
}

void TypeComparer::reportKind(const Pair &P) {
  const debug::Type &From = Wanted[P.From];
  const Translation &Expected = translationOf(From.Kind);
  const Pair *Holder = P.Parent;
  bool IsAtomic = false;
  for (; Holder && Wanted[Holder->From].isModifier(); Holder = Holder->Parent)
    IsAtomic |= Wanted[Holder->From].Kind == Form::Atomic && Holder->To == P.To;
  if (Expected.Becomes == TypeKind::Missing) {
    // `void *` is the nearest that BTF gets to a pointer to such a type, and
    // anything of the right size to the type itself.
    if (Holder && Wanted[Holder->From].Kind == Form::Pointer && !P.To)
      return;
    if (From.Size && From.Size == Emitted.sizeOf(P.To))
      return;
  }

  StringRef Phrase = Expected.Phrase;
  if (From.Kind == Form::Array && From.Parts.empty())
    Phrase = "an array without dimensions";
  else if (!P.Parent && !P.To && P.Need.isInMap() && !isSkipped(From.Kind))
    Phrase = "the type of a variable in .maps";
  else if (IsAtomic && !isSkipped(From.Kind))
    Phrase = translationOf(Form::Atomic).Phrase;
  else if (From.Parts.size() > UINT16_MAX)
    Phrase = "a type with over 65535 parts";
  // The id of a type that LLVM skips may be 0 or uninitialised, so the
  // signature does not say what came instead.
  differ(P, Phrase + " is lost or becomes another kind", Expected.Phrase,
         P.To ? Emitted.describe(P.To) : "void");
  if (!Differences && P.Parent && !Emitted[P.Parent->To].isRecord() &&
      P.Parent->To < Emitted.Types.size())
    Log.blame(P.Parent->To);
}

void TypeComparer::compareScalar(const Pair &P) {
  const debug::Type &From = Wanted[P.From];
  const btf::Type &To = Emitted[P.To];
  compareNumber(P, "a basic type has another size", From.Size.value_or(To.Size),
                To.Size, "bytes");
  if (To.Kind != TypeKind::Int)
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
           Twine(To.Size) + " bytes", Twine(To.intBits()) + " bits", {},
           /*Fits=*/To.Size <= 16);
}

void TypeComparer::compareDerived(const Pair &P) {
  const debug::Type &From = Wanted[P.From];
  if (From.Kind == Form::Typedef && !Differences)
    compareTags(From.Name, P.To, "a typedef", From.DeclTags, {});

  // BTF chains type tags between a type and its base, outermost first.
  SmallVector<StringRef> Tags;
  btf::TypeId Base = Emitted[P.To].Target;
  for (; Emitted[Base].Kind == TypeKind::TypeTag &&
         Tags.size() <= From.TypeTags.size();
       Base = Emitted[Base].Target) {
    Tags.insert(Tags.begin(), Emitted[Base].Name);
    if (!Differences)
      Log.markCompared(Base);
  }
  if (!llvm::equal(Tags, From.TypeTags)) {
    differ(P, "the type tags of " + translationOf(From.Kind).Phrase + " differ",
           "tags [" + llvm::join(From.TypeTags, ", ") + "]",
           "[" + llvm::join(Tags, ", ") + "]");
    if (Emitted[Base].Kind == TypeKind::TypeTag)
      return;
  }
  enqueue({From.Base, Base, P.Need.through(From.Kind), &P});
}

void TypeComparer::compareArray(const Pair &P) {
  const debug::Type &From = Wanted[P.From];
  // Each dimension is an ARRAY of its own. An array that states none is one
  // ARRAY of any length.
  Pair Row = P;
  for (size_t I = 0; I < std::max<size_t>(From.Parts.size(), 1); ++I) {
    const btf::Type &To = Emitted[Row.To];
    if (To.Kind != TypeKind::Array)
      return differ(P, "an array has too few dimensions",
                    Twine(From.Parts.size()) + " dimensions", Twine(I));
    if (!Differences)
      Log.markCompared(Row.To);
    if (I < From.Parts.size() && From.Parts[I].Value) {
      // LLVM 9 flattens the dimensions into one, as btf.rst describes.
      uint64_t Count = *From.Parts[I].Value;
      for (; Log.IsFirstFormat && I + 1 < From.Parts.size(); ++I)
        Count *= From.Parts[I + 1].Value.value_or(0);
      compareNumber(Row, "an array has another number of elements", Count,
                    To.Extra, "elements");
    }
    Row.To = To.Target;
  }
  enqueue({From.Base, Row.To, P.Need.through(Form::Array), &P});
}

void TypeComparer::comparePrototype(const Pair &P) {
  const debug::Type &From = Wanted[P.From];
  const btf::Type &To = Emitted[P.To];
  RequiredType Need = P.Need.through(Form::Prototype);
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
  if (From.Kind == Form::Atomic)
    return enqueue({From.Base, P.To, P.Need.through(From.Kind), &P});

  bool SameKind = From.Kind == Form::Enum
                      ? To.isEnum()
                      : To.Kind == translationOf(From.Kind).Becomes &&
                            To.Kind != TypeKind::Missing;
  if (From.isRecord() && (To.isRecord() || To.Kind == TypeKind::Forward) &&
      From.Name == To.Name && !From.Name.empty() && P.Parent) {
    // A trial leaves the choice among namesakes to the walk that started it.
    if (!Differences && isNamesake(P.From, P.To))
      return differ(P, Replaced, "one '" + From.Name + "'",
                    "another, " + Emitted.describe(P.To) + ",");
  }
  if (From.isRecord() &&
      (To.Kind == TypeKind::Forward || (From.IsDeclaration && To.isRecord())))
    return compareForward(P);
  if (!SameKind)
    return reportKind(P);
  if (!Differences)
    Log.markCompared(P.To);

  // The kernel allows no name on the other kinds.
  bool KeepsName = From.isRecord() || From.Kind == Form::Enum ||
                   From.Kind == Form::Typedef || From.Kind <= Form::Float;
  // The id of a type that LLVM skips may happen to name one of the right kind.
  if (KeepsName && From.Name != To.Name && isSkipped(From.Kind))
    return reportKind(P);
  if (KeepsName && From.Name != To.Name)
    return differ(P, translationOf(From.Kind).Phrase + " has another name",
                  "'" + From.Name + "'", Emitted.describe(P.To));

  if (From.isRecord() && !P.Need.isMapDefinition())
    PlainRecords.insert(P.From);
  if (From.isRecord())
    compareRecord(P);
  else if (From.Kind == Form::Enum)
    compareEnum(P);
  else if (From.Kind == Form::Array)
    compareArray(P);
  else if (From.Kind == Form::Prototype)
    comparePrototype(P);
  else if (To.Kind == TypeKind::Int || To.Kind == TypeKind::Float)
    compareScalar(P);
  else if (From.Kind != Form::Void)
    compareDerived(P);
}

} // namespace bpfhunt
