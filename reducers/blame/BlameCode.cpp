// The cause of wrong code or of a malformed object. Two reductions of one
// defect differ in most of their instructions and flags, and in which pass
// happens to expose it, so a cause names only what an experiment shows to be
// needed.

#include "harness/object/Code.h"
#include "harness/oracles/code/Mends.h"
#include "harness/support/Text.h"
#include "reducers/blame/Blame.h"
#include "reducers/blame/Passes.h"

#include "llvm/Support/Regex.h"

#include <set>

namespace bpfhunt {

/// Stands for all that -opt-bisect-limit cannot skip.
constexpr StringRef Lowering = "lowering";

/// Its value is born on two edges at once. Whether that goes wrong is up to the
/// register allocator, and so to every pass before it.
constexpr StringRef GotoOutput = "output of asm goto";

/// Whether \p C compiles, runs and no longer shows \p F.
static Expected<bool> isCured(Judge &J, const Case &C, const Finding &F) {
  Expected<Verdict> V = J.judge(C, {.Only = F.Is, .TrustsCalls = true});
  if (!V)
    return V.takeError();
  return !V->Refusal && llvm::none_of(V->Findings, [&](const Finding &G) {
    return isCompileFailure(G.Is) || G.Signature == F.Signature ||
           G.Is == Kind::WrongCode;
  });
}

/// The passes of the code generator that work on IR, or select instructions,
/// shape what the rest sees. They expose far more faults than they have.
static bool preparesLowering(const GuiltyPass &Pass) {
  return containsAny(
      Pass.Name, {"DAG->DAG", "CodeGen Prepare", "codegenprepare",
                  "Loop Strength", "Constant Hoisting", "Canonicalize Freeze",
                  "-isel", "loop-reduce", "consthoist", "canon-freeze"});
}

static Expected<std::string> passOf(Judge &J, const Case &C, const Finding &F) {
  GuiltyPass Pass;
  if (Error E = bisectPasses(J, C, F).moveInto(Pass))
    return E;
  if (preparesLowering(Pass) ||
      (!Pass.InCodeGenerator && F.Cause == MisplacedEntry))
    return Lowering.str();
  // A pass is to blame only if the case is right without it, and not refused.
  // BPF's own IR pass cannot be skipped, but the pipeline can start after it.
  Case Without = Pass.InCodeGenerator
                     ? withPassLimit(C, Pass.Number - 1)
                     : withOption(withPassLimit(C, Pass.Number),
                                  "-start-before=gc-lowering");
  Expected<bool> Cured = isCured(J, Without, F);
  if (!Cured)
    return Cured.takeError();
  if (!*Cured)
    return Lowering.str();
  return Pass.InCodeGenerator ? Pass.Name : "BPF Check And Adjust IR";
}

/// The sort of \p I, if only a few constructs lead to it.
static StringRef specialSortOf(const Instruction &I) {
  if (I.isGotox())
    return "gotox";
  if (I.kind() == bpf::Jmp && I.operation() == bpf::MayGoto)
    return "may_goto";
  if (I.Opcode == (bpf::Alu64 | bpf::Mov | bpf::FromReg) && I.Offset == 1)
    return "arena cast";
  if (!I.isAlu() && I.Offset > 0 &&
      (I.kind() == bpf::Ldx ? I.Src : I.Dst) == bpf::FramePointer)
    return "access above the frame";
  return I.kind() == bpf::Stx && I.mode() == bpf::Atomic ? "atomic" : "";
}

/// The same for what arithmetic leads to, less what nearly all code has.
static StringRef uncommonSortOf(const Instruction &I) {
  if (I.kind() == bpf::Ldx && I.mode() == bpf::MemSx)
    return "ldsx";
  if (!I.isAlu())
    return I.isCall() && I.usesSrc() ? "callx" : "";
  switch (I.operation()) {
  case bpf::Div:
  case bpf::Mod:
    return I.Offset ? "signed division" : "division";
  case bpf::End:
    return "byte swap";
  case bpf::Mov:
    return I.Offset ? "movsx" : "";
  default:
    return "";
  }
}

/// What the source asks for that leaves no instruction of its own.
static std::set<StringRef> constructsOf(const Case &C) {
  std::set<StringRef> Names;
  StringRef Source = C.Source;
  if (Source.contains("asm goto(\"%"))
    Names.insert(GotoOutput);
  if (Source.contains("bpf_fastcall"))
    Names.insert("fast call");
  if (containsAny(Source, {"preserve_access_index", "llvm.preserve."}))
    Names.insert("CO-RE access");
  if (containsAny(Source, {"asm volatile(\"%", "asm volatile(\"*", "asm(\"%"}))
    Names.insert("inline assembly");
  // Instruction selection folds loads from it.
  static const llvm::Regex Constant("^(static )?const |^@.* constant ",
                                    llvm::Regex::Newline);
  if (Names.empty() && !Source.contains("blockaddress") &&
      !Source.contains("goto *") && Constant.match(Source))
    Names.insert("constant data");
  return Names;
}

static Expected<std::string> instructionsOf(Judge &J, const Case &C) {
  Expected<Compilation> Built = J.compiler().compile(C);
  if (!Built)
    return Built.takeError();
  std::set<StringRef> Constructs = constructsOf(C), Special, Uncommon;
  if (auto Object =
          llvm::expectedToOptional(BpfObject::parse(Built->Product))) {
    Code Text(**Object);
    for (const CodeFunction &Function : Text.Functions)
      Text.forEachInstruction(Function, [&](const Instruction &I, size_t) {
        Special.insert(specialSortOf(I));
        Uncommon.insert(uncommonSortOf(I));
      });
  }
  // The rarer sort says it all: the rest is what the reducer could not remove.
  for (std::set<StringRef> *Sorts : {&Constructs, &Special, &Uncommon})
    if (Sorts->erase(""); !Sorts->empty())
      return llvm::join(*Sorts, ", ");
  return "";
}

namespace {
/// A flag that selects other code in the backend, and the nearest plain flags.
struct Mode {
  StringRef Flag;
  StringRef Instead;
  /// How a cause names it; by default, as the flag.
  StringRef Name = "";
};
} // namespace

/// The levels above -O0 and the thresholds that make a small case count as
/// large change only the backend's input, so they are not here.
constexpr Mode Modes[] = {
    {"--target=bpfeb", "--target=bpfel", "bpfeb"},
    {"-mtriple=bpfeb", "-mtriple=bpfel", "bpfeb"},
    {"-mcpu=v1", "-mcpu=v3", "-mcpu before v3"},
    {"-mcpu=v2", "-mcpu=v3", "-mcpu before v3"},
    {"-mcpu=v4", "-mcpu=v3"},
    {"-Xclang -target-feature -Xclang +alu32", "", "alu32"},
    {"-mattr=+alu32", "", "alu32"},
    {"-Xclang -target-feature -Xclang +allows-misaligned-mem-access", "",
     "misaligned access"},
    {"-mllvm -bpf-expand-memcpy-in-order", ""},
    {"-O0", "-O1"},
};

/// \p C without \p M, if its last stage has that.
static std::optional<Case> without(Case C, const Mode &M) {
  Command &Last = C.Pipeline.back();
  std::vector<std::string> Old = splitWords(M.Flag),
                           New = splitWords(M.Instead);
  auto At =
      std::search(Last.Flags.begin(), Last.Flags.end(), Old.begin(), Old.end());
  if (At == Last.Flags.end())
    return std::nullopt;
  // The optimizer might fold away what the backend would still get wrong.
  if (M.Flag == "-O0" && Last.Program == Tool::Clang &&
      !constructsOf(C).count("CO-RE access"))
    llvm::append_values(New, "-Xclang", "-disable-llvm-passes");
  Last.Flags.insert(Last.Flags.erase(At, At + Old.size()), New.begin(),
                    New.end());
  return C;
}

static Expected<std::string> flagsOf(Judge &J, const Case &C,
                                     const Finding &F) {
  // Unlike clang, llc makes position-independent code unless it is told not to.
  if (C.Pipeline.back().Program == Tool::Llc) {
    Expected<bool> Cured =
        isCured(J, withOption(C, "-relocation-model=static"), F);
    if (!Cured)
      return Cured.takeError();
    if (*Cured)
      return "PIC";
  }
  std::set<StringRef> Names;
  // The backend treats such a function as it does all at -O0.
  if (StringRef(C.Source).contains("optnone"))
    Names.insert("-O0");
  for (const Mode &M : Modes) {
    std::optional<Case> Plainer = without(C, M);
    Expected<bool> Cured = Plainer ? isCured(J, *Plainer, F) : false;
    if (!Cured)
      return Cured.takeError();
    if (*Cured)
      Names.insert(M.Name.empty() ? M.Flag : M.Name);
  }
  return llvm::join(Names, ", ");
}

Expected<std::string> blameCode(Judge &J, const Case &C, const Finding &F) {
  std::string Pass, Instructions = F.Cause, Flags;
  if (F.Is == Kind::WrongCode && F.Cause.empty() &&
      constructsOf(C).count(GotoOutput))
    return ("wrong code from " + Lowering + ": " + GotoOutput).str();
  if (Error E = passOf(J, C, F).moveInto(Pass))
    return E;
  // A mend only says how the fault of a known pass came out this time.
  if (Instructions.empty() || Pass != Lowering)
    if (Error E = instructionsOf(J, C).moveInto(Instructions))
      return E;
  // Flags decide where blocks are split, and not how a table is filled.
  if (Pass == Lowering && Instructions != MisplacedEntry)
    if (Error E = flagsOf(J, C, F).moveInto(Flags))
      return E;
  // One piece of wrong code may trap or return a wrong value, as chance has it.
  std::string Cause = F.Is == Kind::WrongCode ? "wrong code" : F.Signature;
  Cause += " from " + Pass;
  if (!Instructions.empty())
    Cause += ": " + Instructions;
  return Flags.empty() ? Cause : Cause + "; needs " + Flags;
}

} // namespace bpfhunt
