#include "triage/blame/Needs.h"

#include "harness/artifacts/SelfContained.h"
#include "harness/case/EarlyProducts.h"
#include "harness/readers/ir/Outline.h"
#include "triage/bisect/Stages.h"

namespace bpfhunt {

using Tokens = ArrayRef<StringRef>;

std::optional<Case> codeGeneratorInput(Experiment &Try, const Case &C) {
  if (isMachineLevel(C.Lang) || C.Pipeline.back().Program == Tool::Opt)
    return std::nullopt;
  if (C.Pipeline.front().Program == Tool::Llc)
    return C;
  Compilation Optimized = Try.compile(*stopAfter(C, Stage::Optimizer));
  if (!Optimized.succeeded())
    return std::nullopt;
  Case Lowered = startAtCodeGenerator(C, Optimized.Product);
  return Try.shows(Lowered) ? std::optional(Lowered) : std::nullopt;
}

// Each removal takes one line of IR, and gives what stands in its place. It
// need not keep the meaning: a case whose meaning changes is merely not cured.
// They work on text, so that the result is in the dialect of the toolchain.

static std::string replaced(StringRef Line, StringRef From, StringRef To,
                            const Twine &With) {
  return (StringRef(Line.begin(), From.begin() - Line.begin()) + With +
          StringRef(To.end(), Line.end() - To.end()))
      .str();
}

static std::string withoutAsmIn(StringRef Opcode, StringRef Line, Tokens All) {
  Tokens Rest =
      All.drop_until([](StringRef T) { return T == "asm"; })
          .drop_until([](StringRef T) { return T.starts_with("\""); });
  return Rest.empty() || !llvm::is_contained(All, Opcode)
             ? Line.str()
             : replaced(Line, Rest[0], Rest[0], "\"\"");
}

/// A placeholder's name ends in its value and its access string: ":4$0:1".
static std::string withoutRelocation(StringRef Line, Tokens All) {
  for (StringRef Name : All)
    if (All.size() > 3 && All[2] == "load" && Name.starts_with("@\"llvm."))
      return formatv("{0} = add {1} 0, {2}", All[0], All[3],
                     Name.rsplit('$').first.rsplit(':').second);
  return Line.str();
}

/// In a C file, an access becomes a plain one.
static Case withPlainAccesses(Case C) {
  llvm::append_values(C.Pipeline[0].Flags, "-Dpreserve_access_index=unused",
                      "-D__builtin_preserve_access_index(...)=(__VA_ARGS__)");
  return C;
}

/// In a C file, a query becomes a number that the optimizer cannot know.
static Case withoutQueries(Case C) {
  for (StringRef Query : {"preserve_field_info", "preserve_type_info",
                          "preserve_enum_value", "btf_type_id"})
    C.Pipeline[0].Flags.push_back(
        ("-D__builtin_" + Query + "(...)=((volatile unsigned){1})").str());
  return C;
}

static std::string withoutQuery(StringRef Line, Tokens All) {
  for (size_t At = 3; At < All.size(); ++At)
    if (All[1] == "=" && (All[At].starts_with("@llvm.bpf.preserve.") ||
                          All[At].starts_with("@llvm.bpf.btf.type.id")))
      return formatv("{0} = add {1} 0, 1", All[0], All[At - 1]);
  return Line.str();
}

/// Labels become numbers, and the jump a switch on them.
static std::string withoutComputedGoto(StringRef Line, Tokens All) {
  auto NumberOf = [](StringRef Label) { return llvm::hash_value(Label) >> 8; };
  for (size_t At = 0; At + 5 < All.size(); ++At)
    if (All[At] == "blockaddress") {
      std::string Next =
          replaced(Line, All[At], All[At + 5],
                   formatv("inttoptr (i64 {0} to ptr)", NumberOf(All[At + 4])));
      return withoutComputedGoto(Next, ir::tokensOf(Next));
    }
  std::vector<StringRef> Targets = ir::targetsOf(Line);
  if (Targets.empty() || All[0] != "indirectbr")
    return Line.str();
  // Each edge is kept, since phis count them.
  std::string Cases;
  for (size_t I = 1; I < Targets.size(); ++I) {
    bool IsAgain =
        llvm::is_contained(Tokens(Targets).take_front(I), Targets[I]);
    Cases += formatv(" i64 {0}, label {1}", IsAgain ? I : NumberOf(Targets[I]),
                     Targets[I]);
  }
  return formatv("%to.{0} = ptrtoint {1} to i64 switch i64 %to.{0}, label {2} "
                 "[{3} ]",
                 uintptr_t(Line.data()),
                 ir::splitAtCommas(Line)[0].drop_front(All[0].size()),
                 Targets[0], Cases);
}

static std::string withToken(StringRef Line, StringRef Old, StringRef New) {
  return ir::replaceTokens(
      Line, [&](StringRef Token) { return Token == Old ? New.str() : ""; });
}

using Removal = function_ref<std::string(StringRef Line, Tokens All)>;

/// Nothing if \p Remove changes no line.
static std::optional<Case> without(const Case &Lowered, Removal Remove) {
  ir::Outline Module(Lowered.Source);
  bool Changed = false;
  for (ir::Item &I : Module.Items)
    forEachLine(I, [&](std::string &Line) {
      std::string New = Remove(Line, ir::tokensOf(Line));
      Changed |= New != Line;
      Line.swap(New);
    });
  return Changed ? std::optional(Lowered.withSource(Module.print()))
                 : std::nullopt;
}

std::optional<Case> withoutConstants(const Case &Lowered) {
  return without(Lowered, [](StringRef Line, Tokens) {
    return withToken(Line, "constant", "global");
  });
}

static bool needsCore(Experiment &Try, const Case &C,
                      const std::optional<Case> &Lowered) {
  std::optional<Case> Fixed =
      Lowered ? without(*Lowered, withoutRelocation) : std::nullopt;
  if (Lowered && !Fixed)
    return false;
  // The optimizer may have mistreated the placeholders already.
  bool IsC = C.Lang == Language::C;
  if ((Fixed && Try.isCured(*Fixed)) ||
      (IsC && Try.isCured(withPlainAccesses(C))))
    return true;
  // Other answers give other results, so the IR has to be the reference.
  Case Uncalled = C;
  Uncalled.Calls.clear();
  std::optional<Case> Answered = IsC ? withoutQueries(Uncalled)
                                 : C.Lang == Language::IR
                                     ? without(Uncalled, withoutQuery)
                                     : std::nullopt;
  return Answered && Try.shows(Uncalled) && Try.isCured(*Answered);
}

static constexpr StringRef Extension = "the extension of an argument";

/// Each side of a call then extends a narrow value for itself.
static std::string withoutExtension(StringRef Line, Tokens) {
  return withToken(withToken(Line, "signext", " "), "zeroext", " ");
}

std::string neededAgreement(Experiment &Try, const Case &C,
                            const std::optional<Case> &Lowered) {
  if (needsCore(Try, C, Lowered))
    return CoreAccess.str();
  std::optional<Case> Plain =
      Lowered ? without(*Lowered, withoutExtension) : std::nullopt;
  return Plain && Try.isCured(*Plain) ? Extension.str() : "";
}

static bool needsBigEndian(Experiment &Try, Case C) {
  // The results of calls depend on the byte order.
  C.Calls.clear();
  if (!C.options().IsBigEndian || !Try.shows(C))
    return false;
  for (Command &Stage : C.Pipeline)
    replaceFlags(
        Stage, Setting::Target,
        {Stage.Program == Tool::Clang ? "--target=bpfel" : "-mtriple=bpfel"});
  return Try.isCured(C);
}

std::string neededBesidesCore(Experiment &Try, const Case &C) {
  // BTF and the pass for accesses count bits in 32 bits.
  constexpr uint64_t HugeBytes = uint64_t(1) << 29;
  std::unique_ptr<ir::Program> Source = ir::readProgram(
      C.Lang == Language::C ? Try.compile(stopBeforePasses(C)).Product
                            : C.Source,
      C.Lang == Language::C);
  for (debug::TypeId Id = 0; Source && Id < Source->Info.Types.size(); ++Id)
    if (Source->Info.sizeOf(Id) >= HugeBytes)
      return "a type of 512 MiB or more";
  if (needsBigEndian(Try, C))
    return "bpfeb";
  // Its relocations name no section, so no oracle can say which is at fault.
  return Source && llvm::none_of(Source->Functions,
                                 std::mem_fn(&ir::Function::HasDebugInfo))
             ? "a function without debug info"
             : "";
}

bool isPatchedByChance(const Finding &F) {
  return F.Blamed && llvm::is_contained({CoreAccess, Extension, HugeFrame},
                                        F.Blamed->Construct);
}

std::string neededConstruct(Experiment &Try, const Case &C,
                            const Case &Lowered) {
  auto CuresBy = [&](Removal Remove) {
    std::optional<Case> Plainer = without(Lowered, Remove);
    return Plainer && Try.isCured(*Plainer);
  };
  for (auto [Opcode, Name] :
       {std::pair<StringRef, StringRef>{"callbr", "asm goto"},
        {"call", InlineAssembly}}) {
    std::optional<Case> Blank =
        without(Lowered, [&](StringRef Line, Tokens All) {
          return withoutAsmIn(Opcode, Line, All);
        });
    // Assembly that computes something can give way only to its twin in C.
    if (Blank && (Try.isCured(*Blank) ||
                  (C.Lang == Language::C && Try.isCured(asHostTwin(C)))))
      return Name.str();
  }

  std::set<std::string> Attributes;
  bool HasSwitch = false;
  without(Lowered, [&](StringRef Line, Tokens All) {
    for (StringRef Token : All)
      if (Token.starts_with("\"bpf") && !Line.starts_with("!"))
        Attributes.insert(Token.str());
    HasSwitch |= Line.starts_with("switch ");
    return Line.str();
  });
  for (StringRef Name : Attributes)
    if (CuresBy([&](StringRef Line, Tokens) {
          return withToken(Line, Name, "\"none\"");
        }))
      return Name.trim('"').str();

  if (needsCore(Try, C, Lowered))
    return CoreAccess.str();
  if (CuresBy(withoutComputedGoto))
    return "computed goto";
  if (HasSwitch && Try.isCured(withOption(Lowered, "-max-jump-table-size=1")))
    return "jump table";
  if (std::optional<Case> Plain = withoutConstants(Lowered);
      Plain && Try.isCured(*Plain))
    return "constant data";
  return CuresBy(withoutExtension) ? Extension.str() : "";
}

bool needsPic(Experiment &Try, const Case &C) {
  // Unlike clang, llc makes position-independent code unless it is told not to.
  if (C.Pipeline.back().Program == Tool::Llc)
    return Try.isCured(withOption(C, "-relocation-model=static"));
  Case Static = C;
  eraseFlags(Static.Pipeline.back(), [](FlagGroup Group) {
    return Flag(Group).Name.equals_insensitive("fpic") ||
           Flag(Group).Name.equals_insensitive("fpie");
  });
  return Static.Pipeline != C.Pipeline && Try.isCured(Static);
}

bool hasHugeFrame(Experiment &Try, const Case &C) {
  if (C.options().StackLimit <= INT16_MAX)
    return false;
  Case Limited = C;
  replaceFlags(Limited.Pipeline.back(), Setting::StackLimit);
  return !Try.compile(
                 withOption(Limited, "-bpf-stack-size=" + Twine(INT16_MAX + 1)))
              .succeeded();
}

std::optional<Case> optimized(const Case &Lowered) {
  std::optional<Case> Changed = without(Lowered, [](StringRef Line, Tokens) {
    return withToken(Line, "optnone", "noinline");
  });
  if (Lowered.options().Level != "0")
    return Changed;
  Changed = Changed.value_or(Lowered);
  replaceFlags(Changed->Pipeline.back(), Setting::Level, {"-O1"});
  return Changed;
}

/// The same for a case in C.
static std::optional<Case> optimizedSource(Case C) {
  if (C.Lang != Language::C || C.Pipeline.size() > 1)
    return std::nullopt;
  C.Pipeline[0].Flags.push_back("-Doptnone=noinline");
  if (C.options().Level == "0")
    replaceFlags(C.Pipeline[0], Setting::Level, {"-O1"});
  return C;
}

std::string neededFlags(Experiment &Try, const Case &C,
                        const std::optional<Case> &Lowered, FlagScope Scope) {
  const Command &Last = C.Pipeline.back();
  if (Scope >= FlagScope::Passes && needsPic(Try, C))
    return "PIC";
  std::set<std::string> Names;
  if (auto Changed = Lowered ? optimized(*Lowered) : optimizedSource(C);
      Scope >= FlagScope::Passes && Changed && Try.isCured(*Changed))
    Names.insert("-O0");

  auto Cures = [&](FlagGroup Group, StringRef Instead = "") {
    Case Plainer = C;
    std::vector<std::string> &Flags = Plainer.Pipeline.back().Flags;
    auto At = Flags.begin() + (Group.begin() - Last.Flags.data());
    At = Flags.erase(At, At + Group.size());
    if (!Instead.empty())
      Flags.insert(At, Instead.str());
    // Without a larger stack, a large frame is refused.
    return Flag(Group).Sets == Setting::StackLimit
               ? Try.judge(Plainer).Refusal.has_value()
               : Try.isCured(Plainer);
  };
  CompileOptions Options = C.options();
  for (FlagGroup Group : groupFlags(Last.Flags)) {
    Flag F(Group);
    // The thresholds that make a small case count as large select nothing new.
    if (F.Name.starts_with("bpf-") && F.Value.empty() && Cures(Group))
      Names.insert("-" + F.Name.str());
    if (Scope < FlagScope::Instructions)
      continue;
    if (F.Sets == Setting::Target && Options.IsBigEndian &&
        Cures(Group,
              Last.Program == Tool::Llc ? "-mtriple=bpfel" : "--target=bpfel"))
      Names.insert("bpfeb");
    if (F.Sets == Setting::Cpu && Options.Cpu != 3 && Cures(Group, "-mcpu=v3"))
      Names.insert(Options.Cpu < 3 ? "-mcpu before v3"
                                   : "-mcpu=" + F.Value.str());
    if (F.Sets == Setting::Features && Cures(Group))
      Names.insert(F.Value.ltrim('+').str());
    if (F.Sets == Setting::StackLimit && Cures(Group))
      Names.insert("a large frame");
  }
  return llvm::join(Names, ", ");
}

} // namespace bpfhunt
