// Compile once, run elsewhere: the object, relocated for the target's types,
// must do what the same source does when it is compiled with those types.

#include "harness/oracles/code/Calls.h"
#include "harness/oracles/code/Prototypes.h"
#include "harness/oracles/core/CoreRules.h"
#include "harness/oracles/core/Relocate.h"

#include "llvm/ADT/StringExtras.h"

namespace bpfhunt {

/// How \p Moved differs from \p Native; empty if it does not, or if either met
/// a poisoned instruction or another trap.
static std::string differenceOf(const Execution &Moved,
                                const Execution &Native) {
  if (Moved.Stopped != Trap::None || Native.Stopped != Trap::None)
    return {};
  if (Moved.Result != Native.Result)
    return formatv("returns {0:x} when compiled for the target, {1:x} when "
                   "relocated for it",
                   Native.Result, Moved.Result);
  for (auto [Got, Wanted] : llvm::zip(Moved.Buffers, Native.Buffers))
    if (Got != Wanted)
      return formatv("leaves another byte at offset {0} of an argument when "
                     "relocated for the target than when compiled for it",
                     llvm::mismatch(Got, Wanted).first - Got.begin());
  if (Moved.Observed != Native.Observed)
    return "makes other calls when relocated for the target than when compiled "
           "for it";
  return {};
}

static std::string firstDifference(const Case &C, const BpfObject &Moved,
                                   const BpfObject &Native,
                                   const Prototypes &Types) {
  InterpreterOptions Options = interpreterOptionsFor(C);
  Options.Types = &Types;
  Interpreter RunMoved(Moved), RunNative(Native);
  for (const Call &Each : C.Calls) {
    auto Type = Types.find(Each.Function);
    if (Type == Types.end() || !misuseOf(Each, Type->second).empty() ||
        !RunMoved.defines(Each.Function) || !RunNative.defines(Each.Function))
      continue;
    std::string Difference =
        differenceOf(RunMoved.run(Each, Options), RunNative.run(Each, Options));
    if (!Difference.empty())
      return Each.Function + " " + Difference;
  }
  return {};
}

/// Names an access that moves between the layouts and has no relocation.
static std::string causeOf(const frontend::Program &Local,
                           const frontend::Program &Target,
                           const CoreSummary &Summary) {
  auto IsRelocated = [&](size_t I) {
    return I < Summary.Relocated.size() && Summary.Relocated[I];
  };
  for (size_t I = std::min(Local.Steps.size(), Target.Steps.size()); I--;)
    if (!IsRelocated(I) && Local.Steps[I].Bytes != Target.Steps[I].Bytes)
      return "an access through " + shapeOfChain(Local, I).str() +
             " has no relocation";
  return {};
}

static std::unique_ptr<BpfObject> parseOrNull(std::string Bytes) {
  return llvm::expectedToStdOptional(BpfObject::parse(std::move(Bytes)))
      .value_or(nullptr);
}

Error checkRelocated(const Subject &In, const TypeSubject &S,
                     const CoreSummary &Summary) {
  if (In.Input.Calls.empty() || In.Input.Lang != Language::C)
    return Error::success();
  Case ForTarget = In.Input;
  llvm::append_range(ForTarget.Pipeline.front().Flags, In.Input.Relocate);
  Expected<Compilation> Compiled = In.Compile.compile(ForTarget);
  if (!Compiled)
    return Compiled.takeError();
  // The backend may rightly decline a query about the target's types, and then
  // there is nothing to compare with.
  if (StringRef(Compiled->Process.Stderr).contains("error in backend"))
    return Error::success();
  std::unique_ptr<BpfObject> Target =
      Compiled->succeeded() ? parseOrNull(std::move(Compiled->Product))
                            : nullptr;
  std::optional<btf::Btf> TargetTypes;
  if (Target && Target->isLittleEndian() == S.Object.isLittleEndian())
    TargetTypes = llvm::expectedToStdOptional(btf::Btf::read(*Target));
  if (!TargetTypes) {
    S.Book.refuse("it does not compile with the flags of its RELOCATE line");
    return Error::success();
  }

  // Both are relocated, so that flavors and bitfields are treated alike. What
  // has been reported already is not run.
  llvm::DenseSet<const btf::CoreRecord *> Trusted;
  for (const CoreSite &Site : Summary.Sites)
    if (!Site.Faulty)
      Trusted.insert(&Site.Record);
  std::unique_ptr<BpfObject> Moved = parseOrNull(
      relocate(S.Object, S.Emitted, *TargetTypes,
               [&](const btf::CoreRecord &R) { return Trusted.contains(&R); }));
  std::unique_ptr<BpfObject> Native =
      parseOrNull(relocate(*Target, *TargetTypes, *TargetTypes,
                           [](const btf::CoreRecord &) { return true; }));
  if (!Moved || !Native)
    return Error::success();

  // Guessed prototypes cost no compile, and are enough to acquit.
  Prototypes Types = guessCPrototypes(In.Input.Source);
  if (llvm::all_of(In.Input.Calls,
                   [&](const Call &C) { return Types.count(C.Function); }) &&
      firstDifference(In.Input, *Moved, *Native, Types).empty())
    return Error::success();
  if (Error E = exactPrototypes(In.Input, In.Compile).moveInto(Types))
    return E;
  std::string Difference = firstDifference(In.Input, *Moved, *Native, Types);
  if (Difference.empty())
    return Error::success();

  // A program may differ by right: it uses sizeof, say, or a plain access.
  SourceView *Local = S.Source();
  auto Other = frontend::readProgram(ForTarget, In.Compile);
  if (!Other)
    return Other.takeError();
  if (Local && *Other && Local->Program.CodeHash == (*Other)->CodeHash)
    S.Book.report(
        Kind::Core,
        "a relocated program differs from one compiled for the target",
        Difference, causeOf(Local->Program, **Other, Summary));
  return Error::success();
}

} // namespace bpfhunt
