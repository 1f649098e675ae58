#include "harness/artifacts/HostReference.h"

#include "harness/artifacts/HostCompiler.h"
#include "harness/machines/interpreter/Interpreter.h"
#include "harness/readers/ir/Program.h"

namespace bpfhunt {

using Status = Reference::Status;

static bool isBigEndian(const Case &C) { return C.options().IsBigEndian; }

static Reference checkPrototypes(const Case &C, const Prototypes &Types) {
  if (Types.empty())
    return {Status::Inexpressible, "the host's clang refuses the file"};
  for (const Call &One : C.Calls) {
    auto Type = Types.find(One.Function);
    if (Type == Types.end())
      return {Status::Undefined, "there is no function " + One.Function};
    if (!Type->second.isScalar())
      return {Status::Inexpressible,
              One.Function + " needs more than integers and pointers"};
    if (std::string Misuse = misuseOf(One, Type->second); !Misuse.empty())
      return {Status::Undefined, Misuse};
  }
  return {Status::Known};
}

/// The host is little-endian. Its values hold for big-endian code if some
/// big-endian build returns them too: a defect would not do so by chance.
static Expected<bool> holdsForBigEndian(const Case &C, const Prototypes &Types,
                                        const Reference &Host) {
  for (const char *Level : {"-O0", "-O1"}) {
    Expected<Compilation> Built =
        compileOnHost(C, {"--target=bpfeb", "-mcpu=v4", Level, "-mllvm",
                          "-bpf-stack-size=32768", "-c"});
    if (!Built)
      return Built.takeError();
    auto Object =
        llvm::expectedToOptional(BpfObject::parse(std::move(Built->Product)));
    if (!Object)
      continue;
    Interpreter Witness(**Object);
    auto Agrees = [&](auto Pair) {
      auto [One, Value] = Pair;
      Execution Run = Witness.run(One, {.Types = &Types});
      return Run.Stopped == Trap::None && Run.Result == Value.Result &&
             (!Host.CallsAreFixed || Run.Observed == Value.Observed);
    };
    if (llvm::all_of(llvm::zip(C.Calls, Host.Values), Agrees))
      return true;
  }
  return false;
}

namespace {
/// What is known about one case, worked out as it is asked for.
struct Inquiry {
  Case Input;
  Prototypes Types;
  Reference Sanitized;
  bool CheckedMemory = false;
  std::optional<Reference> Optimized;
  std::optional<bool> HoldsForBigEndian;

  Error start();
  Error checkMemory();
  Expected<Reference> optimized();
  Expected<Reference> inByteOrder(Reference Host);
};
} // namespace

Error Inquiry::start() {
  if (Input.Lang != Language::C) {
    Sanitized = {Status::Inexpressible, "the host runs only C"};
    return Error::success();
  }
  Expected<Compilation> IR =
      compileOnHost(Input, {"--target=bpfel", "-mcpu=v4", "-S", "-emit-llvm",
                            "-Xclang", "-disable-llvm-passes"});
  if (!IR)
    return IR.takeError();
  if (auto Program = ir::readProgram(IR->Product, /*FromClang=*/true))
    Types = std::move(Program->Types);
  Sanitized = checkPrototypes(Input, Types);
  if (Sanitized.Kind != Status::Known)
    return Error::success();
  return buildAndRun(Input, Types, HostBuild::Sanitized).moveInto(Sanitized);
}

Error Inquiry::checkMemory() {
  if (Sanitized.Kind != Status::Known || CheckedMemory)
    return Error::success();
  Expected<Reference> Again = buildAndRun(Input, Types, HostBuild::MemoryOnly);
  if (!Again)
    return Again.takeError();
  if (Again->Kind == Status::Undefined)
    Sanitized = std::move(*Again);
  CheckedMemory = true;
  return Error::success();
}

Expected<Reference> Inquiry::optimized() {
  if (Error E = checkMemory())
    return E;
  if (Sanitized.Kind != Status::Known)
    return Sanitized;
  if (!Optimized)
    if (Error E =
            buildAndRun(Input, Types, HostBuild::Optimized).moveInto(Optimized))
      return E;
  if (Optimized->Kind != Status::Known)
    return *Optimized;
  Reference Both = Sanitized;
  for (auto [One, Plain, Fast] :
       llvm::zip(Input.Calls, Sanitized.Values, Optimized->Values)) {
    if (Plain.Result != Fast.Result)
      return Reference{
          Status::Undefined,
          formatv("on the host, {0} returns {1:x} at -O0 and {2:x} at -O2: the "
                  "behaviour is undefined, or the defect is not BPF's",
                  One.Function, Plain.Result, Fast.Result)};
    Both.CallsAreFixed &= Plain.Observed == Fast.Observed;
  }
  return Both;
}

Expected<Reference> Inquiry::inByteOrder(Reference Host) {
  if (Host.Kind != Status::Known || !isBigEndian(Input))
    return Host;
  if (!HoldsForBigEndian)
    if (Error E =
            holdsForBigEndian(Input, Types, Host).moveInto(HoldsForBigEndian))
      return E;
  if (*HoldsForBigEndian)
    return Host;
  return Reference{Status::Inexpressible,
                   "the result may depend on byte order, and the host is "
                   "little-endian"};
}

static Expected<Inquiry &> inquireInto(const Case &C) {
  static thread_local std::optional<Inquiry> Last;
  auto SameCall = [](const Call &A, const Call &B) {
    return A.Function == B.Function && A.Arguments == B.Arguments;
  };
  if (Last && Last->Input.Source == C.Source && Last->Input.Lang == C.Lang &&
      Last->Input.Folder == C.Folder && Last->Input.FileName == C.FileName &&
      isBigEndian(Last->Input) == isBigEndian(C) &&
      languageFlags(Last->Input) == languageFlags(C) &&
      llvm::equal(Last->Input.Calls, C.Calls, SameCall))
    return *Last;
  Inquiry Fresh{C};
  if (Error E = Fresh.start())
    return E;
  return Last.emplace(std::move(Fresh));
}

Expected<Reference> referenceFor(const Case &C, Scrutiny Level) {
  Expected<Inquiry &> About = inquireInto(C);
  if (!About)
    return About.takeError();
  if (Error E = About->checkMemory())
    return E;
  if (Level == Scrutiny::Sanitized)
    return About->Sanitized;
  Expected<Reference> Host = About->optimized();
  if (!Host)
    return Host.takeError();
  return About->inByteOrder(std::move(*Host));
}

Expected<HostOpinion> confirmOnHost(const Case &C) {
  using View = HostOpinion::View;
  Expected<Inquiry &> About = inquireInto(C);
  if (!About)
    return About.takeError();
  Reference Host;
  if (Error E = About->optimized().moveInto(Host))
    return E;
  if (Host.Kind != Status::Known)
    return HostOpinion{Host.Kind == Status::Undefined ? View::Disagrees
                                                      : View::CannotExpress,
                       Host.Reason};
  for (auto [One, Value] : llvm::zip(C.Calls, Host.Values)) {
    uint64_t Mask = About->Types.at(One.Function).Result.mask();
    if (!One.Result || (*One.Result & Mask) == Value.Result)
      continue;
    Expected<Reference> Ordered = About->inByteOrder(Host);
    if (!Ordered)
      return Ordered.takeError();
    if (Ordered->Kind != Status::Known)
      return HostOpinion{View::CannotExpress, Ordered->Reason};
    return HostOpinion{View::Disagrees,
                       formatv("CALL: {0}: the host returns {1:x}",
                               printCall(One), Value.Result)};
  }
  return HostOpinion{View::Agrees};
}

Expected<Reference> recomputeCalls(Case &C) {
  Expected<Inquiry &> About = inquireInto(C);
  if (!About)
    return About.takeError();
  Expected<Reference> Host = About->inByteOrder(About->Sanitized);
  if (Host && Host->Kind == Status::Known)
    for (auto [One, Value] : llvm::zip(C.Calls, Host->Values))
      if (One.Result)
        One.Result = Value.Result;
  return Host;
}

} // namespace bpfhunt
