#include "harness/verdict/Judge.h"

#include "harness/failure/Diagnose.h"
#include "harness/oracles/Oracles.h"
#include "harness/toolchain/CompileObject.h"
#include "harness/toolchain/InlineHeaders.h"
#include "harness/toolchain/Invocation.h"

namespace bpfhunt {

Expected<std::unique_ptr<Judge>> Judge::create(const Toolchain &T) {
  Expected<std::unique_ptr<Compiler>> Fast = createFastCompiler(T);
  return Fast ? create(std::move(*Fast)) : Fast.takeError();
}

Expected<std::unique_ptr<Judge>> Judge::create(std::unique_ptr<Compiler> Fast) {
  std::unique_ptr<Compiler> Stock;
  if (Error E = createStockCompiler(Fast->toolchain()).moveInto(Stock))
    return E;
  return std::unique_ptr<Judge>(new Judge(std::move(Fast), std::move(Stock)));
}

/// Compressing or splitting DWARF changes nothing in BTF, so the types of such
/// a case are judged on an object made without that.
static Error judgeWithPlainDwarf(const Subject &S, Verdict &V) {
  auto HidesDwarf = [](StringRef Flag) {
    return Flag.starts_with("-gz") || Flag.starts_with("-gsplit-dwarf");
  };
  if (llvm::none_of(S.Input.Pipeline.back().Flags, HidesDwarf))
    return judgeTypes(S, V);
  Case Plain = S.Input;
  std::erase_if(Plain.Pipeline.back().Flags, HidesDwarf);
  Expected<std::unique_ptr<BpfObject>> Object = compileObject(S.Compile, Plain);
  if (!Object || !*Object)
    return Object.takeError();
  return judgeTypes({Plain, **Object, S.Compile, S.Only, S.TrustsCalls}, V);
}

double hangSecondsFor(const Case &C) {
  constexpr double BytesPerLimit = 50'000, MaxFactor = 60;
  return HangSeconds *
         std::clamp(double(C.Source.size()) / BytesPerLimit, 1.0, MaxFactor);
}

static Error judgeProduct(const Case &C, std::string Product, Compiler &Compile,
                          const JudgeOptions &Options, Verdict &V) {
  std::optional<Kind> Only = Options.Only;
  // Assembly, IR and other targets' objects have no oracle.
  bool IsObject = BpfObject::identify(Product);
  if (!IsObject && !C.Calls.empty())
    V.refuse(Outcome::Unsupported,
             "its flags give no BPF object to make a CALL in");
  if (!IsObject || (Only && isCompileFailure(*Only)))
    return Error::success();
  Expected<std::unique_ptr<BpfObject>> Object =
      BpfObject::parse(std::move(Product));
  if (!Object) {
    V.add({Kind::Object, "malformed ELF file", toString(Object.takeError())});
    return Error::success();
  }
  Subject S{C, **Object, Compile, Only, Options.TrustsCalls};
  if (S.wants(Kind::Object) || S.wants(Kind::WrongCode))
    if (Error E = judgeCode(S, V))
      return E;
  return S.wants(Kind::Btf) || S.wants(Kind::Core) ? judgeWithPlainDwarf(S, V)
                                                   : Error::success();
}

/// Headers count towards a file's size, once it has run out of time without
/// them.
static Expected<Compilation> compilePatiently(Compiler &Compile,
                                              const Case &C) {
  Expected<Compilation> First =
      Compile.compile(C, {.CpuSeconds = hangSecondsFor(C)});
  if (!First || First->Process.End != Ending::OutOfTime)
    return First;
  Expected<Case> Whole = withHeadersInlined(Compile, C);
  if (!Whole)
    return Whole.takeError();
  if (hangSecondsFor(*Whole) <= hangSecondsFor(C))
    return First;
  return Compile.compile(C, {.CpuSeconds = hangSecondsFor(*Whole)});
}

/// \p Main makes the compile that is judged, \p Aside any others.
static Expected<Verdict> judgeWith(Compiler &Main, Compiler &Aside,
                                   const Case &C, const JudgeOptions &Options) {
  Verdict V;
  if (Error E = checkTools(Main.toolchain(), C)) {
    V.refuse(Outcome::Unsupported, toString(std::move(E)));
    return V;
  }
  Expected<Compilation> Result =
      Options.CpuSeconds < HangSeconds
          ? Main.compile(C, {.CpuSeconds = Options.CpuSeconds})
          : compilePatiently(Main, C);
  if (!Result)
    return Result.takeError();
  V.Output = Result->Process.Stderr;
  if (Error E =
          Result->succeeded()
              ? judgeProduct(C, std::move(Result->Product), Aside, Options, V)
              : diagnose(C, *Result, Aside, V))
    return E;
  return V;
}

Expected<Verdict> Judge::judge(const Case &C, const JudgeOptions &Options) {
  return judgeWith(*Fast, *Fast, C, Options);
}

Expected<Verdict> Judge::judgeStock(const Case &C,
                                    const JudgeOptions &Options) {
  return judgeWith(*Stock, *Fast, C, Options);
}

const Finding *findAgain(const Verdict &Stock, const Finding &F) {
  // With nothing attached there are no stacks, and these are named by theirs.
  if (F.Is != Kind::Crash && F.Is != Kind::Hang && F.Is != Kind::Memory)
    return Stock.find(F.Signature);
  return !Stock.Findings.empty() && Stock.Findings.front().Is == F.Is
             ? &Stock.Findings.front()
             : nullptr;
}

Expected<bool> Judge::confirm(const Case &C, const Finding &F) {
  Expected<Verdict> V = judgeStock(C, {.Only = F.Is});
  if (!V)
    return V.takeError();
  return findAgain(*V, F) != nullptr;
}

} // namespace bpfhunt
