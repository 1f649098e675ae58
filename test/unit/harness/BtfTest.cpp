// Faults planted in the BTF of a real object, for rules that no release breaks.

#include "harness/oracles/Oracle.h"
#include "harness/readers/btf/WellFormed.h"
#include "test/unit/Testing.h"

namespace bpfhunt {

using btf::TypeKind;

static const Case &sample() {
  static const Case C = must(parseCase(R"(
typedef int count_t;
struct pair { count_t first; unsigned bits : 3; long second; };
enum level { Low = 5 } level;
struct pair rows[6];
long get(struct pair *p) { return __builtin_preserve_access_index(p->second); }
)",
                                       Language::C));
  return C;
}

static const BpfObject &clean() {
  static Artifacts Made(sample(), judgeOn(22).compiler());
  return *Made.object();
}

static btf::Type &first(btf::Btf &Info, TypeKind Kind) {
  return *llvm::find_if(Info.Types,
                        [&](const btf::Type &T) { return T.Kind == Kind; });
}

static std::string rulesBrokenBy(function_ref<void(btf::Btf &)> Plant) {
  btf::Btf Info = must(btf::Btf::read(clean()));
  Plant(Info);
  Info.resolve();
  std::string Rules;
  for (const btf::Violation &V : checkWellFormed(Info, clean()))
    Rules += V.Rule.str() + "\n";
  return Rules;
}

TEST(BtfRules, CatchPlantedFaults) {
  EXPECT_EQ(rulesBrokenBy([](btf::Btf &) {}), "");
#define EXPECT_BREAKS(Rule, Fault)                                             \
  EXPECT_THAT(rulesBrokenBy([](btf::Btf &B) { Fault; }),                       \
              testing::HasSubstr(Rule))
  using enum TypeKind;
  EXPECT_BREAKS("ends past its record", first(B, Struct).Size = 8);
  EXPECT_BREAKS("order of their", first(B, Struct).Entries[0].Value = 96);
  EXPECT_BREAKS("wider than its type", first(B, Struct).Entries[1].Size = 40);
  EXPECT_BREAKS("has no size", first(B, Struct).Entries[2].Type = 0);
  EXPECT_BREAKS("not a C identifier", first(B, Struct).Name = "a<b>");
  EXPECT_BREAKS("TYPEDEF has no name", first(B, Typedef).Name = "");
  EXPECT_BREAKS("made of itself",
                first(B, Typedef).Target = &first(B, Typedef) - B.Types.data());
  EXPECT_BREAKS("refers to no type", first(B, Pointer).Target = 999);
  EXPECT_BREAKS("index type", first(B, Array).IndexType = 0);
  EXPECT_BREAKS("enum's size", first(B, Enum).Size = 3);
  EXPECT_BREAKS("more bits than", first(B, Int).Size = 1);
  EXPECT_BREAKS("not a FUNC_PROTO", first(B, Function).Target = 0);
  EXPECT_BREAKS("past its section",
                first(B, DataSection).Entries[0].Value = 999);
  EXPECT_BREAKS("no instruction of its own", B.Lines.back().At.Offset = 4);
  EXPECT_BREAKS("has no line record", B.Lines.clear());
}

/// The signatures of the object with the first \p Old in a section changed.
static std::string signaturesWith(StringRef Section, StringRef Old,
                                  StringRef New) {
  StringRef Data = clean().findSection(Section)->Data;
  std::string Bytes = clean().bytes().str();
  EXPECT_TRUE(Data.contains(Old));
  Bytes.replace(Data.data() - clean().bytes().data() + Data.find(Old),
                New.size(), New);
  return llvm::join(signaturesOf(sample(), Bytes), "\n");
}

TEST(BtfOracle, ComparesWithDwarfAndTheCode) {
  using testing::HasSubstr;
  EXPECT_EQ(signaturesWith(".BTF", "first", "first"), "");
  EXPECT_THAT(signaturesWith(".BTF", "first", "worst"),
              HasSubstr("a member has another name"));
  EXPECT_THAT(signaturesWith(".BTF", "Low", "Law"),
              HasSubstr("an enumerator has another name"));
  EXPECT_THAT(signaturesWith(".BTF", "0:2", "0:0"), HasSubstr("relocation"));
  EXPECT_THAT(signaturesWith(".BTF", "0:2", "0:7"), HasSubstr("relocation"));
  // The load `r0 = *(u64 *)(r1 + 8)`.
  EXPECT_THAT(signaturesWith(".text", "\x79\x10\x08", "\x79\x10\x10"),
              HasSubstr("an instruction holds the wrong field offset"));
  EXPECT_NE(signaturesWith(".BTF", "\x9f\xeb", "??"), "");
}

} // namespace bpfhunt
