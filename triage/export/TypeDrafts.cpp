// Checks on the output of print_btf.py, which stands beside LLVM's tests of
// BTF.

#include "harness/oracles/Expectation.h"
#include "harness/readers/listing/Listing.h"
#include "harness/support/Text.h"
#include "triage/export/Drafts.h"
#include "triage/export/Patterns.h"

namespace bpfhunt {

using enum btf::TypeKind;

/// A record with more parts is checked only up to here.
static constexpr size_t MaxParts = 16;
static constexpr StringRef AnyNumber = "[[#]]";

static std::string quoted(StringRef Name) {
  return "'" + (Name.empty() ? "(anon)" : literalPattern(Name)) + "'";
}

static std::string numberOf(std::optional<uint64_t> Value) {
  return Value ? std::to_string(*Value) : AnyNumber.str();
}

/// \p Next is the pattern for the id of its own type; empty if that is open.
static std::string headOf(const WantedRecord &R, StringRef Next) {
  if (R.Kind == Missing)
    return (R.Name.empty() ? "{{[A-Z]+}}" : "{{FUNC|VAR}} " + quoted(R.Name)) +
           (R.Size ? " {{.*}} size=" + numberOf(R.Size) : "");
  std::string Head = nameOf(R.Kind).str() + " " + quoted(R.Name);
  std::string Count = R.Parts ? " vlen=" + numberOf(R.Parts->size()) : "";
  std::string Type = Next.empty() ? AnyNumber.str() : Next.str();
  switch (R.Kind) {
  case Int:
    return Head + " size=" + numberOf(R.Size) +
           (R.Size ? " bits_offset=0 nr_bits=" + numberOf(*R.Size * 8) : "") +
           (R.Size && R.IsSigned == true ? " encoding=SIGNED" : "");
  case Struct:
  case Union:
  case Float:
    return Head + " size=" + numberOf(R.Size) + Count;
  case Enum:
  case Enum64:
    return Head + " encoding=" +
           (!R.IsSigned   ? "{{[A-Z]+}}"
            : *R.IsSigned ? "SIGNED"
                          : "UNSIGNED") +
           " size=" + numberOf(R.Size) + Count;
  case Array:
    return Head + " type_id=" + Type +
           (R.Size ? " index_type_id=[[#]] nr_elems=" + numberOf(R.Size) : "");
  case Prototype:
    return Head + " ret_type_id=" + Type + Count;
  case DeclTag:
    return formatv("{0} type_id={1} component_idx={2}", Head, Type,
                   R.Component.value_or(-1));
  default:
    return Next.empty() ? Head : Head + " type_id=" + Type;
  }
}

static std::string partOf(const WantedRecord &R, const WantedRecord::Part &P,
                          StringRef Type) {
  // Without a name, it could be taken for the head of a record.
  std::string Name = !P.Name           ? "{{^}} '{{.*}}'"
                     : P.Name->empty() ? "{{^}} '(anon)'"
                                       : quoted(*P.Name);
  if (R.Kind != Enum && R.Kind != Enum64)
    return Name + " type_id=" + Type.str() +
           (P.Value ? " bits_offset=" + numberOf(P.Value) : "");
  if (!P.Value || !R.IsSigned)
    return Name + " val=";
  return Name + " val=" +
         (*R.IsSigned ? std::to_string(int64_t(*P.Value)) : numberOf(P.Value));
}

/// The records may come in any order, so each id is bound to a variable.
static TestDraft draftOf(ArrayRef<WantedRecord> Chain) {
  TestDraft D{View::Types};
  auto Add = [&](const Twine &Pattern) {
    D.Checks.push_back((Twine(Chain.size() > 1   ? "CHECK-DAG: "
                              : D.Checks.empty() ? "CHECK: "
                                                 : "CHECK-NEXT: ") +
                        Pattern)
                           .str());
  };
  for (auto [Index, R] : llvm::enumerate(Chain)) {
    if (R.Kind == Void)
      break;
    bool IsLast = Index + 1 == Chain.size();
    std::string Own = Index ? formatv("[[[#T{0}]]] ", Index).str() : "",
                Next = IsLast ? ""
                       : Chain[Index + 1].Kind == Void
                           ? "0"
                           : formatv("[[#T{0}:]]", Index + 1).str();
    Add(Own + headOf(R, R.Via ? "" : Next));
    if (R.Via)
      Add(partOf(R, (*R.Parts)[*R.Via], Next));
    else if (IsLast && R.Parts)
      for (const WantedRecord::Part &P :
           ArrayRef(*R.Parts).take_front(MaxParts))
        Add(partOf(R, P, AnyNumber));
  }
  return D;
}

/// A value that BTF has no room for may be left out or be refused, and must not
/// be cut.
static TestDraft forbidRecord(const btf::Btf &Info, const WantedTypes &Right) {
  TestDraft D{.Reads = View::Types, .OnlyForbids = true};
  const btf::Type &T = Info[Right.Found];
  auto Forbid = [&](const Twine &Pattern) {
    D.Checks.push_back(("CHECK-NOT: " + Pattern).str());
  };
  const WantedRecord &R = Right.Chain.back();
  if (T.Kind == Int)
    Forbid("INT " + quoted(T.Name) + " {{.*}} nr_bits=" + Twine(T.intBits()) +
           " encoding");
  else if (T.Kind == Array)
    Forbid("nr_elems=" + Twine(T.Extra) + "{{$}}");
  else if (R.Size && R.Size != T.Size)
    Forbid(quoted(T.Name) + " size=" + Twine(T.Size) + " vlen");
  for (auto [Index, E] : llvm::enumerate(T.Entries))
    if (R.Parts && Index < R.Parts->size() &&
        (T.isEnum() || (*R.Parts)[Index].Value != E.Value))
      Forbid(partOf(R, {E.Name.str(), E.Value}, AnyNumber));
  for (const btf::Type &Section : Info.Types)
    for (const btf::Entry &E : Section.Entries)
      if (Section.Kind == DataSection && E.Type == Right.Found)
        Forbid(formatv("offset=[[#]] size={0}", E.Size));
  return D;
}

/// The assembly has the word that holds both, with the two in a comment.
static TestDraft draftOfLine(const WantedLine &Right) {
  using btf::LineRecord;
  uint32_t Word = Right.Line << LineRecord::ColumnBits,
           LastColumn = (1 << LineRecord::ColumnBits) - 1;
  if (Right.Line >> LineRecord::LineBits)
    return {View::Assembly,
            {formatv("CHECK-NOT: .long {0} # Line", Word | Right.Column)},
            /*OnlyForbids=*/true};
  // A column that does not fit may be dropped, wrapped or cut short.
  std::string Words =
      Right.Column <= LastColumn
          ? std::to_string(Word | Right.Column)
          : formatv("{0}|{1}|{2}", Word, Word | (Right.Column & LastColumn),
                    Word | LastColumn)
                .str();
  TestDraft D{
      View::Assembly,
      {"CHECK: .long {{" + Words + "}} # Line " + numberOf(Right.Line)}};
  if (Right.Column > LastColumn)
    D.Checks.insert(D.Checks.begin(), formatv("CHECK-NOT: .long {0} # Line {1}",
                                              Word | Right.Column, Right.Line));
  return D;
}

std::vector<TestDraft> draftsForTypes(Artifacts &Made, const Finding &F) {
  if (const WantedLine *Line = wantedBy<WantedLine>(F))
    return {draftOfLine(*Line)};
  // Clang's tests have no print_btf.py, so they read the strings of BTF.
  if (F.IsLoss && Made.Input.Lang == Language::C) {
    TestDraft D{View::Assembly};
    for (const std::string &Name : F.Places)
      D.Checks.push_back("CHECK-DAG: .ascii \"" + literalPattern(Name) + "\"");
    return {D};
  }
  const WantedTypes *Right = wantedBy<WantedTypes>(F);
  if (!Right || !Made.btf())
    return {};
  if (F.InFrontEnd) {
    std::string Name =
        "(name: \"" + literalPattern(Right->Chain[0].Name) + "\"";
    return {{View::IR, {"CHECK: !{{DISubprogram|DIGlobalVariable}}" + Name}},
            {View::IR,
             {"CHECK-DAG: !DISubprogram" + Name + ", {{.*}}type: ![[#TYPE:]]",
              "CHECK-DAG: ![[#TYPE]] = !DISubroutineType("}}};
  }
  if (const WantedRecord &Tag = Right->Chain[0];
      Tag.Kind == DeclTag && Made.Input.Lang == Language::C)
    return {{View::IR,
             {R"(CHECK: !{!"btf_decl_tag", !")" + literalPattern(Tag.Name) +
              "\"}"}},
            {View::Assembly,
             {"CHECK: .ascii \"" + literalPattern(Tag.Name) + "\""}}};
  if (!Right->Fits)
    return {forbidRecord(*Made.btf(), *Right)};
  // A chain starts at a name, and is no longer than it has to be.
  std::vector<TestDraft> All;
  ArrayRef<WantedRecord> Chain = Right->Chain;
  for (size_t Length = 1; Length <= Chain.size(); ++Length) {
    ArrayRef<WantedRecord> Tail = Chain.take_back(Length);
    if (Length == Chain.size() ||
        (!Tail[0].Name.empty() && (Length > 1 || Right->IsReached)))
      All.push_back(draftOf(Tail));
  }
  return All;
}

} // namespace bpfhunt
