#include "harness/readers/object/Difference.h"

#include "harness/readers/object/Instruction.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/BinaryFormat/ELF.h"

#include <map>
#include <set>

using namespace llvm::ELF;

namespace bpfhunt {

using Part = ObjectDifference::Part;

static std::optional<Part> partOf(const Section &S) {
  if (S.Name.starts_with(".BTF"))
    return Part::Types;
  if (S.isCode())
    return Part::Code;
  // Unwinding tables are made from DWARF's directives.
  if ((S.Flags & SHF_ALLOC && S.Name != ".eh_frame") || S.Name == ".jumptables")
    return Part::Data;
  return std::nullopt;
}

static bool isLabel(const Symbol &S) {
  return S.Binding == STB_LOCAL && S.Type != STT_FUNC && S.Type != STT_OBJECT;
}

namespace {
/// An object's parts, under keys that do not depend on their order.
struct Side {
  Side(const BpfObject &Object, StringRef Name);

  /// What the relocation at each offset of \p S refers to.
  std::map<uint64_t, std::string> relocationsOf(const Section &S,
                                                const Side &Other) const;
  std::string describe(const Symbol *S) const;
  std::string describeBytes(const Section &S, uint64_t Offset) const;

  const BpfObject &Object;
  StringRef Name;
  /// By name, and by how many namesakes come before.
  std::map<std::pair<StringRef, unsigned>, const Section *> Sections;
  std::map<StringRef, const Symbol *> Symbols;
};

class Comparison {
public:
  Comparison(const Side &A, const Side &B) : A(A), B(B) {}
  void compareSymbols();
  void compareSections();

  std::vector<ObjectDifference> Found;

private:
  void note(Part In, StringRef What, const Twine &Where, StringRef OfA,
            StringRef OfB);
  void compareContents(Part In, const Section &OfA, const Section &OfB);

  const Side &A, &B;
  bool SymbolsDiffer = false;
};
} // namespace

Side::Side(const BpfObject &Object, StringRef Name)
    : Object(Object), Name(Name) {
  std::map<StringRef, unsigned> Seen;
  for (const Section &S : Object.sections())
    if (S.Size && partOf(S))
      Sections[{S.Name, Seen[S.Name]++}] = &S;
  for (const Symbol &S : Object.symbols())
    if (!isLabel(S))
      Symbols[S.Name] = &S;
}

/// Sections may share a name, and then go by their order.
static const Section *counterpartOf(const Section &S, const BpfObject &Own,
                                    const BpfObject &Other) {
  auto Earlier =
      std::count_if(Own.sections().data(), &S,
                    [&](const Section &Each) { return Each.Name == S.Name; });
  for (const Section &Each : Other.sections())
    if (Each.Name == S.Name && !Earlier--)
      return &Each;
  return nullptr;
}

std::map<uint64_t, std::string> Side::relocationsOf(const Section &S,
                                                    const Side &Other) const {
  std::map<uint64_t, std::string> All;
  for (const Relocation &R : S.Relocations) {
    const Symbol &Target = Object.symbols()[R.Symbol];
    const Section &Home = Object.sections()[Target.SectionIndex],
                  *There = counterpartOf(Home, Object, Other.Object);
    // An assembler makes `.data.x` writable, even for a constant. That decides
    // between these two types, which loaders treat alike.
    bool FollowsFlags =
        R.Type == R_BPF_64_NODYLD32 && There && There->Flags != Home.Flags;
    All[R.Offset] +=
        formatv("type {0} against '{1}'",
                FollowsFlags ? uint32_t(R_BPF_64_ABS32) : R.Type,
                Target.Type == STT_SECTION ? Home.Name : Target.Name);
  }
  return All;
}

std::string Side::describe(const Symbol *S) const {
  if (!S)
    return "a label or nothing";
  return formatv("{0} {1} of {2} bytes at {3}+{4}",
                 S->Binding == STB_LOCAL  ? "local"
                 : S->Binding == STB_WEAK ? "weak"
                                          : "global",
                 S->Type == STT_FUNC     ? "function"
                 : S->Type == STT_OBJECT ? "object"
                                         : "symbol",
                 S->Size,
                 S->Undefined ? "undefined"
                              : Object.sections()[S->SectionIndex].Name,
                 S->Value);
}

std::string Side::describeBytes(const Section &S, uint64_t Offset) const {
  StringRef Slot = S.Data.substr(Offset, SlotBytes);
  std::string Text = llvm::toHex(Slot, /*LowerCase=*/true);
  if (S.isCode() && Slot.size() == SlotBytes)
    Text += " (" +
            decodeInstruction(Slot.data(), Object.isLittleEndian()).print() +
            ")";
  return Slot.empty() ? "the end" : Text;
}

void Comparison::note(Part In, StringRef What, const Twine &Where,
                      StringRef OfA, StringRef OfB) {
  if (llvm::none_of(Found,
                    [&](const ObjectDifference &D) { return D.In == In; }))
    Found.push_back({In, What.str(),
                     formatv("{0}: {1} {2}; {3} {4}", Where.str(), OfA, A.Name,
                             OfB, B.Name)});
}

template <typename Map> static auto keysOfBoth(const Map &A, const Map &B) {
  std::set<typename Map::key_type> Keys;
  for (const auto &Entry : llvm::concat<const typename Map::value_type>(A, B))
    Keys.insert(Entry.first);
  return Keys;
}

template <typename Map>
static typename Map::mapped_type lookUp(const Map &In,
                                        const typename Map::key_type &Key) {
  auto Found = In.find(Key);
  return Found == In.end() ? typename Map::mapped_type() : Found->second;
}

void Comparison::compareSymbols() {
  for (StringRef Name : keysOfBoth(A.Symbols, B.Symbols)) {
    const Symbol *OfA = lookUp(A.Symbols, Name), *OfB = lookUp(B.Symbols, Name);
    if (A.describe(OfA) == B.describe(OfB))
      continue;
    const Symbol &Either = OfA ? *OfA : *OfB;
    StringRef Home = (OfA ? A : B).Object.sections()[Either.SectionIndex].Name;
    SymbolsDiffer |= !OfA || !OfB || OfA->Binding != OfB->Binding;
    note(Part::Symbols,
         Home == ".jumptables"     ? "the symbol of a jump table"
         : Either.Undefined        ? "an undefined symbol"
         : Either.Type == STT_FUNC ? "the symbol of a function"
                                   : "the symbol of a variable",
         Name, A.describe(OfA), B.describe(OfB));
  }
}

void Comparison::compareContents(Part In, const Section &OfA,
                                 const Section &OfB) {
  auto RelocationsOfA = A.relocationsOf(OfA, B),
       RelocationsOfB = B.relocationsOf(OfB, A);
  // A symbol's binding decides what is relocated against it, and by how much.
  if (SymbolsDiffer && RelocationsOfA != RelocationsOfB)
    return;
  StringRef Content = In == Part::Code     ? "an instruction"
                      : In == Part::Data   ? "data"
                      : OfA.Name == ".BTF" ? ".BTF"
                                           : ".BTF.ext";
  if (OfA.Data != OfB.Data) {
    uint64_t Offset = llvm::alignDown(
        std::ranges::mismatch(OfA.Data, OfB.Data).in1 - OfA.Data.begin(),
        SlotBytes);
    note(In, Content, OfA.Name + "+" + Twine(Offset),
         A.describeBytes(OfA, Offset), B.describeBytes(OfB, Offset));
  }
  if (OfA.Size != OfB.Size)
    note(In, "the size of a section", OfA.Name, llvm::utostr(OfA.Size),
         llvm::utostr(OfB.Size));
  for (uint64_t Offset : keysOfBoth(RelocationsOfA, RelocationsOfB))
    if (RelocationsOfA[Offset] != RelocationsOfB[Offset])
      note(In, ("a relocation of " + Content).str(),
           OfA.Name + "+" + Twine(Offset), "[" + RelocationsOfA[Offset] + "]",
           "[" + RelocationsOfB[Offset] + "]");
}

void Comparison::compareSections() {
  for (auto Key : keysOfBoth(A.Sections, B.Sections)) {
    const Section *OfA = lookUp(A.Sections, Key),
                  *OfB = lookUp(B.Sections, Key);
    Part In = *partOf(OfA ? *OfA : *OfB);
    if (OfA && OfB)
      compareContents(In, *OfA, *OfB);
    else
      note(In, "the set of sections", Key.first, OfA ? "there" : "missing",
           OfB ? "there" : "missing");
  }
}

std::vector<ObjectDifference> compareObjects(const BpfObject &A,
                                             StringRef NameOfA,
                                             const BpfObject &B,
                                             StringRef NameOfB) {
  Side OfA(A, NameOfA), OfB(B, NameOfB);
  Comparison Both(OfA, OfB);
  Both.compareSymbols();
  Both.compareSections();
  return std::move(Both.Found);
}

} // namespace bpfhunt
