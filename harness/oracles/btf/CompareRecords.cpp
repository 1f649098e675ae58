// TypeComparer's rules for records, enums and declaration tags.

#include "harness/oracles/btf/TypeComparer.h"
#include "harness/readers/btf/WellFormed.h"

#include "llvm/Support/MathExtras.h"

namespace bpfhunt {

using btf::TypeKind;
using debug::Form;

/// How many records of one name isNamesake() tries.
constexpr size_t MaxNamesakes = 64;
/// In a record with bitfields, a member's offset shares a word with its width.
constexpr unsigned PackedOffsetBits = 24;

ArrayRef<debug::TypeId> TypeComparer::typesNamed(StringRef Name) {
  if (!ByName) {
    ByName.emplace();
    for (auto [Id, T] : llvm::enumerate(Wanted.Types))
      if ((T.isRecord() || T.Kind == Form::Enum) && !T.IsDeclaration)
        (*ByName)[T.Name].push_back(Id);
  }
  auto Found = ByName->find(Name);
  return Found == ByName->end() ? ArrayRef<debug::TypeId>() : Found->second;
}

bool TypeComparer::isNamesake(debug::TypeId From, btf::TypeId To) {
  ArrayRef<debug::TypeId> Others = typesNamed(Wanted[From].Name);
  if (Others.size() < 2)
    return false;
  unsigned Own = distance(From, To);
  return Own && llvm::any_of(
                    Others.take_front(MaxNamesakes), [&](debug::TypeId Other) {
                      return Other != From && distance(Other, To) < Own;
                    });
}

void TypeComparer::compareTags(const Twine &Where, btf::TypeId Holder,
                               StringRef What, ArrayRef<StringRef> Own,
                               ArrayRef<const debug::Part *> Parts) {
  SmallVector<TypeFindings::Tag> Expected;
  for (StringRef Text : Own)
    Expected.emplace_back(btf::WholeRecord, Text);
  for (auto [Index, Part] : llvm::enumerate(Parts))
    if (Part)
      for (StringRef Text : Part->DeclTags)
        Expected.emplace_back(Index, Text);

  auto Report = [&](TypeFindings::Tag Tag, StringRef Fault,
                    StringRef Seen) -> Finding & {
    bool IsPart = Tag.first != btf::WholeRecord;
    StringRef Part =
        Emitted[Holder].isRecord() ? "a member of " : "a parameter of ";
    return Log.report(FindingKind::Btf,
                      "a declaration tag on " + (IsPart ? Part : "") + What +
                          Fault,
                      Where + ": tag '" + Tag.second + "' with component " +
                          Twine(int32_t(Tag.first)) + Seen);
  };
  ArrayRef<TypeFindings::Tag> Found = Log.tagsOn(Holder);
  SmallVector<StringRef> Lost;
  for (TypeFindings::Tag Tag : Expected)
    if (!llvm::is_contained(Found, Tag)) {
      want(Report(Tag, " is lost", " is missing from BTF"),
           WantedTypes{{{.Kind = TypeKind::DeclTag,
                         .Name = Tag.second.str(),
                         .Component = int32_t(Tag.first)},
                        {.Kind = Emitted[Holder].Kind,
                         .Name = Emitted[Holder].Name.str()}}});
      Lost.push_back(Tag.second);
    }
  // A tag on the wrong part has been reported as lost.
  for (TypeFindings::Tag Tag : Found)
    if (!llvm::is_contained(Expected, Tag) &&
        !llvm::is_contained(Lost, Tag.second) &&
        (Tag.first >= Parts.size() || Parts[Tag.first]))
      Report(Tag, " is made up", " is only in BTF");
}

static std::string spell(const debug::Type &Record) {
  return formatv("{0} '{1}'", Record.Kind == Form::Union ? "union" : "struct",
                 Record.Name);
}

void TypeComparer::compareForward(const Pair &P) {
  const debug::Type &From = Wanted[P.From];
  const btf::Type &To = Emitted[P.To];
  if (!Differences)
    Log.markCompared(P.To);
  bool IsUnion =
      To.Kind == TypeKind::Forward ? To.KindFlag : To.Kind == TypeKind::Union;
  if (From.Name != To.Name)
    return differ(P, "a record has another name", spell(From),
                  Emitted.describe(P.To));
  if (From.Kind != Form::VariantPart && IsUnion != (From.Kind == Form::Union))
    return differ(P, Replaced, spell(From), IsUnion ? "a union" : "a struct");
  if (From.IsDeclaration || P.Need.allowsForward() || Differences)
    return;
  if (!P.Need.isForLoader())
    return reportForward(P);
  const Pair *&Worst = MapForwards[P.To];
  if (!Worst || Worst->Need.rank() < P.Need.rank())
    Worst = &P;
}

void TypeComparer::reportForward(const Pair &P) {
  const debug::Type &From = Wanted[P.From];
  differ(P, P.Need.complaint(),
         spell(From) + " of " + Twine(From.Size.value_or(0)) + " bytes",
         "a FWD");
  Log.blame(P.To);
}

void TypeComparer::reportMapTypes() {
  for (auto [Id, Worst] : std::exchange(MapForwards, {}))
    reportForward(*Worst);
}

/// The data members of \p From in the order that \p To should have them.
static SmallVector<const debug::Part *> membersFor(const debug::Type &From,
                                                   const btf::Type &To) {
  SmallVector<const debug::Part *> Members;
  // BTF has no word for a base class: it may be a nameless member, or left out.
  for (const debug::Part &Member : From.Parts)
    if (!Member.IsBaseClass || To.Entries.size() >= From.Parts.size())
      Members.push_back(&Member);
  // The kernel wants them by offset, which Rust's and C++'s need not be.
  if (To.Kind == TypeKind::Struct &&
      llvm::is_sorted(To.Entries,
                      [](const btf::Entry &A, const btf::Entry &B) {
                        return A.Value < B.Value;
                      }) &&
      llvm::all_of(Members, [](const debug::Part *M) { return M->Value; }) &&
      !llvm::equal(Members, To.Entries,
                   [](const debug::Part *M, const btf::Entry &E) {
                     return M->Name == E.Name && !M->Name.empty();
                   }))
    llvm::sort(Members, [](const debug::Part *A, const debug::Part *B) {
      return std::pair(*A->Value, A) < std::pair(*B->Value, B);
    });
  return Members;
}

void TypeComparer::compareMember(const Pair &P, const debug::Part &Member,
                                 const btf::Entry &Entry) {
  enqueue({Member.Type, Entry.Type,
           P.Need.intoMember(Wanted[P.From].Kind, Member.Name), &P,
           Member.Name});
  if (Member.Name != Entry.Name)
    return differ(P, "a member has another name", "'" + Member.Name + "'",
                  "'" + Entry.Name + "'");
  if (!Member.Value)
    return;

  // Before LLVM 15, DWARF calls a member a bitfield whenever its size is not
  // its type's, as with a padded _Atomic, and only then.
  Form Held = Wanted.stripped(Member.Type).Kind;
  if (Member.Bits && Held != Form::Integer && Held != Form::Enum)
    return;
  bool FillsType = Entry.Size && !Member.Bits &&
                   Wanted.sizeOf(Member.Type) == Entry.Size / 8.0;
  if (FillsType && *Member.Value / 8 == Entry.Value / 8)
    return;

  if (Emitted[P.To].KindFlag && *Member.Value >> PackedOffsetBits)
    return compareNumber(P, "an offset beside a bitfield is cut to 24 bits",
                         *Member.Value, Entry.Value, "bits from the start",
                         Member.Name, /*Fits=*/false);
  compareNumber(P, "a member has another offset", *Member.Value, Entry.Value,
                "bits from the start", Member.Name);
  if (*Member.Value == Entry.Value)
    compareNumber(P, "a bitfield has another width", Member.Bits, Entry.Size,
                  "bits wide", Member.Name);
  if (Wanted[P.From].Kind == Form::VariantPart && Entry.Value)
    differ(P, "a variant part becomes a UNION with a member past offset 0",
           "a variant part", "a UNION that the kernel refuses");
}

void TypeComparer::compareRecord(const Pair &P) {
  const debug::Type &From = Wanted[P.From];
  const btf::Type &To = Emitted[P.To];
  compareNumber(P, "a record has another size", From.Size.value_or(To.Size),
                To.Size, "bytes");
  SmallVector<const debug::Part *> Members = membersFor(From, To);
  if (Members.size() != To.Entries.size())
    return compareNumber(P,
                         From.HasOtherMembers &&
                                 Members.size() < To.Entries.size()
                             ? ListedAsData
                             : "a record has another number of members",
                         Members.size(), To.Entries.size(), "data members");
  // Once an offset is cut, only a name tells which entry stands for a member.
  if (const auto *Far =
          llvm::find_if(Members, [](auto *M) { return M->Value > UINT32_MAX; });
      Far != Members.end()) {
    llvm::StringMap<btf::TypeId> Named;
    for (const btf::Entry &Entry : To.Entries)
      Named[Entry.Name] = Entry.Type;
    for (const debug::Part *M : Members)
      if (!M->Name.empty() && Named.contains(M->Name))
        enqueue({M->Type, Named[M->Name], P.Need.intoMember(From.Kind, M->Name),
                 &P, M->Name});
    return compareNumber(P, TooLarge, *(*Far)->Value, uint32_t(*(*Far)->Value),
                         "bits from the start", (*Far)->Name);
  }
  for (auto [Member, Entry] : llvm::zip(Members, To.Entries))
    compareMember(P, *Member, Entry);
  if (!Differences)
    compareTags(From.Name.empty() ? P.Label : From.Name, P.To, "a record",
                From.DeclTags, Members);
}

static bool holdsValue(const btf::Type &Enum, uint64_t InBtf, uint64_t Value,
                       bool EnumsHaveSign) {
  if (Enum.Size && Enum.Size < 8)
    return !((InBtf ^ Value) & llvm::maskTrailingOnes<uint64_t>(Enum.Size * 8));
  return InBtf == Value ||
         (!EnumsHaveSign && uint64_t(llvm::SignExtend64<32>(InBtf)) == Value);
}

void TypeComparer::compareEnum(const Pair &P) {
  const debug::Type &From = Wanted[P.From];
  const btf::Type &To = Emitted[P.To];
  if (From.IsDeclaration)
    return;
  compareNumber(P, "an enum has another size", From.Size.value_or(To.Size),
                To.Size, "bytes");
  if (From.Parts.size() != To.Entries.size())
    return compareNumber(P, "an enum has another number of enumerators",
                         From.Parts.size(), To.Entries.size(), "enumerators");

  // The width and the sign both come from the base type, so one misreading of
  // that spoils both.
  bool IsIndirect = Log.EnumsHaveSign && Wanted[From.Base].isModifier();
  auto Differ = [&](StringRef Signature, const Twine &InSource,
                    const Twine &InBtf, StringRef Part) {
    differ(P,
           IsIndirect ? "an enum based on a typedef has the wrong sign or width"
                      : Signature,
           InSource, InBtf, Part);
    if (!Differences)
      Log.blame(P.To);
  };
  const debug::Type &Base = Wanted.stripped(From.Base);
  if (Log.EnumsHaveSign && Base.Kind == Form::Integer &&
      Base.isSigned() != To.KindFlag)
    Differ("an enum has the wrong sign",
           Base.isSigned() ? "signed" : "unsigned",
           To.KindFlag ? "signed" : "unsigned", {});

  for (auto [Enumerator, Entry] : llvm::zip(From.Parts, To.Entries)) {
    if (Enumerator.Name != Entry.Name)
      differ(P, "an enumerator has another name", "'" + Enumerator.Name + "'",
             "'" + Entry.Name + "'");
    else if (Enumerator.Bits)
      differ(P, "an enumerator is cut to 64 bits", "over 64 bits",
             "0x" + Twine::utohexstr(Entry.Value), Entry.Name, /*Fits=*/false);
    else if (Enumerator.Value &&
             !holdsValue(To, Entry.Value, *Enumerator.Value, Log.EnumsHaveSign))
      Differ(To.Kind == TypeKind::Enum && To.Size > 4
                 ? "an enumerator is cut to 32 bits"
                 : "an enumerator has another value",
             "0x" + Twine::utohexstr(*Enumerator.Value),
             "0x" + Twine::utohexstr(Entry.Value), Entry.Name);
  }
}

} // namespace bpfhunt
