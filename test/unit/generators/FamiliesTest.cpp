#include "generators/Generator.h"
#include "generators/choices/Limits.h"
#include "harness/artifacts/HostReference.h"
#include "harness/case/FlagPolicy.h"
#include "harness/toolchain/Probes.h"
#include "reducers/choices/Shrink.h"
#include "test/unit/Testing.h"

namespace bpfhunt {

static const Capabilities &can() {
  static const Capabilities All = must(probeAll(must(findToolchain("22"))));
  return All;
}

static const Family &familyNamed(const std::string &Name) {
  return *must(selectFamilies(Name, can())).front();
}

static Generated generate(const Family &From, Choices Source) {
  return must(From.Generate(Source, can()));
}

class EachFamily : public testing::TestWithParam<const char *> {
protected:
  const Family &From = familyNamed(GetParam());
};

TEST_P(EachFamily, ReplaysItsChoices) {
  for (uint64_t Seed = 0; Seed < 100; ++Seed) {
    Choices Source = Choices::fromSeed(Seed);
    std::string Text = must(From.Generate(Source, can())).Input.text();
    ASSERT_EQ(generate(From, Choices::replay(Source.values())).Input.text(),
              Text);
  }
}

TEST_P(EachFamily, RunsOnACompilerThatCannotBeConfined) {
  for (uint64_t Seed = 0; Seed < 300; ++Seed)
    for (const Command &Stage :
         generate(From, Choices::fromSeed(Seed)).Input.Pipeline)
      ASSERT_EQ(toString(checkAllowList(Stage)), "");
}

TEST_P(EachFamily, UsesEveryFeatureThatItNames) {
  std::vector<StringRef> Named = From.Features(can());
  std::set<StringRef> Unused(Named.begin(), Named.end());
  for (uint64_t Seed = 0; Seed < 20000 && !Unused.empty(); ++Seed)
    for (StringRef Feature : generate(From, Choices::fromSeed(Seed)).Features) {
      ASSERT_THAT(Named, testing::Contains(Feature));
      Unused.erase(Feature);
    }
  EXPECT_EQ(llvm::join(Unused, " "), "");
}

TEST_P(EachFamily, MakesAValidCaseOfAnyChoices) {
  for (uint64_t Seed = 0; Seed < 25; ++Seed) {
    Choices Dice = Choices::fromSeed(Seed);
    std::vector<uint64_t> Values(Seed * 20);
    for (uint64_t &Value : Values)
      Value = Dice.magnitude(0, 30);
    auto [Input, Features, Depth] = generate(From, Choices::replay(Values));
    if (llvm::is_contained(Features, "slips"))
      continue;
    Verdict V = must(judgeOn(22).judge(Input, {.CpuSeconds = 1}));
    EXPECT_NE(V.outcome(), Outcome::Invalid) << V.Reason << "\n"
                                             << Input.text();
  }
}

TEST_P(EachFamily, MakesAValidCaseOfASeed) {
  constexpr size_t SlowBytes = 20 << 10;
  for (uint64_t Seed = 0; Seed < 60; ++Seed) {
    auto [Input, Features, Depth] = generate(From, Choices::fromSeed(Seed));
    if (Input.Lang != Language::C || Input.Source.size() > SlowBytes)
      continue;
    Artifacts Made(Input, judgeOn(22).compiler());
    const Compilation &Read = Made.frontEnd();
    // A crash of the front end is a finding.
    EXPECT_TRUE(Read.succeeded() || Read.Process.End == Ending::Signaled ||
                !Read.Stacks.empty())
        << Read.Process.Stderr << Input.text();
  }
}

INSTANTIATE_TEST_SUITE_P(Generators, EachFamily,
                         testing::Values("nesting", "goto", "exec", "maps",
                                         "types", "core", "ir", "linkage",
                                         "asm", "programs"));

/// BPFHUNT_PROGRAMS sets how many programs the host has to agree on.
TEST(Evaluator, AgreesWithTheHost) {
  unsigned Wanted = 200, Agreed = 0;
  StringRef(std::getenv("BPFHUNT_PROGRAMS")).getAsInteger(10, Wanted);
  std::vector Families =
      must(selectFamilies({"exec", "goto", "nesting"}, can()));
  uint64_t Number = 0;
  for (; Agreed < Wanted && Number < 2 * Wanted; ++Number) {
    Drawn Draw = drawCase(Families, /*Seed=*/1, Number);
    Case Input = generate(*Draw.From, Draw.Source).Input;
    if (Input.Calls.empty())
      continue;
    HostOpinion Host = must(confirmOnHost(Input));
    // The host reads an argument's bytes as other numbers, which may overflow.
    if (Input.options().IsBigEndian &&
        StringRef(Host.Reason).starts_with("undefined"))
      continue;
    EXPECT_NE(Host.Kind, HostOpinion::View::Disagrees) << Host.Reason << "\n"
                                                       << Input.text();
    Agreed += Host.Kind == HostOpinion::View::Agrees;
  }
  EXPECT_EQ(Agreed, Wanted);
  llvm::outs() << "The host agrees on " << Agreed << " of " << Number << "\n";
}

class MixedFamily : public EachFamily {};

static const OracleReport &reportOf(const Verdict &V, StringRef Oracle) {
  return *llvm::find_if(V.Oracles, [&](auto &R) { return R.Name == Oracle; });
}

/// The host cannot run CO-RE, so the case's own IR is the second opinion.
TEST_P(MixedFamily, KnowsTheValuesOfAccessesInControlFlow) {
  constexpr unsigned Wanted = 15;
  unsigned Agreed = 0;
  for (uint64_t Seed = 0; Seed < 5000 && Agreed < Wanted; ++Seed) {
    Generated Made = generate(From, Choices::fromSeed(Seed));
    auto Has = [&](StringRef Name) {
      return llvm::is_contained(Made.Features, Name);
    };
    if (!Has("core-accesses") || Has("O0") || Made.Input.Calls.empty() ||
        !(Has("for-loops") || Has("switch") || Has("goto")))
      continue;
    Made.Input.Oracles = {"effects"};
    Verdict V = must(judgeOn(22).judge(Made.Input));
    ASSERT_NE(V.outcome(), Outcome::Invalid) << Made.Input.text();
    if (reportOf(V, "effects").result() != "passed")
      continue;
    EXPECT_FALSE(reportOf(V, "calls").Failed) << Made.Input.text();
    Agreed += reportOf(V, "calls").result() == "passed";
  }
  EXPECT_EQ(Agreed, Wanted);
}

INSTANTIATE_TEST_SUITE_P(Generators, MixedFamily,
                         testing::Values("goto", "exec", "core", "ir"));

TEST(CoreFamily, MakesOneLoadOfZeros) {
  EXPECT_THAT(
      generate(familyNamed("core"), Choices::replay({})).Input.Source,
      testing::EndsWith("int f0(struct s0 *a) {\n  return a->m0;\n}\n"));
}

TEST(TypesFamily, KeepsBitfieldsWithinShortEnums) {
  const Family &From = familyNamed("types");
  unsigned Tried = 0;
  for (uint64_t Seed = 0; Tried < 10; ++Seed) {
    auto [Input, Features, Depth] = generate(From, Choices::fromSeed(Seed));
    if (!llvm::is_contained(Input.Pipeline[0].Flags, "-fshort-enums") ||
        !llvm::is_contained(Features, "bitfield-members") ||
        !llvm::is_contained(Features, "enums"))
      continue;
    ++Tried;
    EXPECT_NE(must(judgeOn(22).judge(Input)).outcome(), Outcome::Invalid)
        << Input.text();
  }
}

TEST(Limits, LieOnBothSidesAndShrinkToOne) {
  std::set<uint64_t> Drawn;
  for (uint64_t Seed = 0; Seed < 300; ++Seed) {
    Choices Source = Choices::fromSeed(Seed);
    Drawn.insert(nearLimit(Source, {StackBits, OffsetBits}, /*Slack=*/1));
  }
  EXPECT_THAT(Drawn, testing::ElementsAre(511, 512, 513, 32767, 32768, 32769));
  Choices Zeros = Choices::replay({});
  EXPECT_EQ(nearLimit(Zeros, OffsetBits, /*Slack=*/1), 1u);
}

TEST(Shrinker, LeavesLittleButWhatIsWanted) {
  const Family &From = familyNamed("exec");
  auto Swaps = [](const Case &C) {
    return StringRef(C.Source).contains("bswap");
  };
  unsigned Tried = 0;
  for (uint64_t Seed = 0; Tried < 5; ++Seed) {
    Choices Source = Choices::fromSeed(Seed);
    if (!Swaps(must(From.Generate(Source, can())).Input))
      continue;
    ++Tried;
    Case Small = must(shrinkChoices(From, can(), Source.values(), Swaps, [] {
                   return false;
                 })).Result.Input;
    EXPECT_TRUE(Swaps(Small));
    EXPECT_LE(Small.Source.size(), 200u) << Small.Source;
  }
}

} // namespace bpfhunt
