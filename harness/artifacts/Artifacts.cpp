#include "harness/artifacts/Artifacts.h"

#include "harness/artifacts/HostReference.h"
#include "harness/case/EarlyProducts.h"
#include "harness/support/Text.h"
#include "harness/toolchain/Invocation.h"
#include "harness/toolchain/Probes.h"

namespace bpfhunt {

Error Artifacts::takeError() {
  return Failure ? makeError(*std::exchange(Failure, std::nullopt))
                 : Error::success();
}

Compilation Artifacts::run(Compiler &With, const Case &C, const Limits &Limit) {
  Compilation None{{.Code = 1}};
  if (Owner->Failure || llvm::errorToBool(checkTools(toolchain(), C)))
    return None;
  return orElse(With.compile(C, Limit), None);
}

bool Artifacts::supports(Capability Wanted) {
  return orElse(probe(Compile, Wanted));
}

unsigned Artifacts::release() {
  unsigned Release = toolchain().Release;
  if (Input.Object || Input.lacksIr())
    llvm::to_integer(between(compilation().Product, "clang version ", "."),
                     Release);
  return Release;
}

std::string Artifacts::missingTool() const {
  return toString(checkTools(toolchain(), Input));
}

Artifacts &Artifacts::variant(Case Changed) {
  Changed.Object.reset();
  Artifacts &Other = Variants.emplace_back(
      ChangedCases.emplace_back(std::move(Changed)), Compile);
  Other.Owner = Owner;
  return Other;
}

Artifacts &Artifacts::besideVariants() {
  if (!BesideVariants)
    BesideVariants = &variant(Input);
  return *BesideVariants;
}

Artifacts &Artifacts::perturbed() {
  Artifacts &Other = variant(Input);
  Other.Compiled =
      orElse(Compile.compilePerturbed(Other.Input,
                                      {.CpuSeconds = hangSecondsFor(Input)}),
             Compilation{{.Code = 1}});
  return Other;
}

bool Artifacts::warnsOf(StringRef Warning) {
  if (Input.Lang != Language::C)
    return false;
  Case Strict = Input;
  llvm::erase(Strict.Pipeline[0].Flags, "-w");
  llvm::append_values(Strict.Pipeline[0].Flags, "-Wno-everything",
                      ("-Werror=" + Warning).str());
  return !variant(std::move(Strict)).frontEnd().succeeded() &&
         frontEnd().succeeded();
}

double hangSecondsFor(const Case &C) {
  constexpr double BytesPerLimit = 50'000, MaxFactor = 60;
  return HangSeconds *
         std::clamp(double(C.Source.size()) / BytesPerLimit, 1.0, MaxFactor);
}

void Artifacts::compileWith(Compiler &Other, double CpuSeconds) {
  if (Input.Object || &Other != &Compile)
    BesideVariants = nullptr;
  if (Input.Object) {
    Compiled = {.Product = *Input.Object};
    return;
  }
  bool IsPatient = CpuSeconds >= HangSeconds;
  Compiled =
      run(Other, Input,
          {.CpuSeconds = IsPatient ? hangSecondsFor(Input) : CpuSeconds});
  if (!IsPatient || Compiled->Process.End != Ending::OutOfTime ||
      Input.Lang != Language::C)
    return;
  // Headers count towards a file's size, once it has run out of time without.
  Case Pasted = stopAfterPreprocessing(Input);
  Pasted.Pipeline[0].Flags.push_back("-frewrite-includes");
  double Longer =
      hangSecondsFor(Input.withSource(run(Compile, Pasted).Product));
  if (Longer > hangSecondsFor(Input))
    Compiled = run(Other, Input, {.CpuSeconds = Longer});
}

const Compilation &Artifacts::compilation() {
  if (!Compiled)
    compileWith(Compile, HangSeconds);
  return *Compiled;
}

const Artifact<BpfObject> &Artifacts::object() {
  if (Object)
    return *Object;
  if (!compilation().succeeded())
    return Object.emplace(Unavailable{"the compile fails"});
  if (!BpfObject::identify(Compiled->Product))
    return Object.emplace(Unavailable{"the compile gives no BPF object"});
  Expected<std::unique_ptr<BpfObject>> Parsed =
      BpfObject::parse(Compiled->Product);
  return Parsed ? Object.emplace(std::move(*Parsed))
                : Object.emplace(Unavailable{toString(Parsed.takeError())});
}

const Code &Artifacts::code() { return Text ? *Text : Text.emplace(*object()); }

const Artifact<btf::Btf> &Artifacts::btf() {
  if (Types)
    return *Types;
  if (!object())
    return Types.emplace(Unavailable{object().reason()});
  Expected<btf::Btf> Parsed = btf::Btf::read(*object());
  return Parsed ? Types.emplace(std::move(*Parsed))
                : Types.emplace(Unavailable{toString(Parsed.takeError())});
}

const Artifact<debug::DebugInfo> &Artifacts::dwarf() {
  if (Dwarf)
    return *Dwarf;
  std::optional<debug::DebugInfo> Parsed =
      object() ? debug::readDwarf(*object()) : std::nullopt;
  return Parsed ? Dwarf.emplace(std::move(*Parsed))
                : Dwarf.emplace(Unavailable{"the DWARF cannot be read"});
}

const Compilation &Artifacts::frontEnd() {
  if (Read)
    return *Read;
  if (isMachineLevel(Input.Lang))
    return Read.emplace();
  if (Input.Lang == Language::C)
    return Read.emplace(run(Compile, stopBeforePasses(Input),
                            {.CpuSeconds = hangSecondsFor(Input)}));
  Command Verify{Tool::Opt, {"-disable-output"}};
  if (toolchain().program("opt").empty())
    Verify = {
        Tool::Clang,
        {"-cc1", "-triple", "bpfel", "-emit-llvm-bc", "-disable-llvm-passes"}};
  else if (Options.OpaquePointers)
    Verify.Flags.push_back("-opaque-pointers");
  return Read.emplace(run(Compile, {Input.Lang, Input.Source, {Verify}}));
}

/// The module of a machine IR file is its first YAML document.
static StringRef moduleInMir(StringRef Text) {
  return between(Text, "--- |", "\n...").split("\n---").first;
}

Artifact<ir::Program> Artifacts::readIr() {
  if (Input.lacksIr())
    return Unavailable{"there is no source to compare with"};
  bool IsC = Input.Lang == Language::C;
  if (IsC && !frontEnd().succeeded())
    return Unavailable{"the front end gives no IR"};
  StringRef Module = IsC                          ? Read->Product
                     : Input.Lang == Language::IR ? StringRef(Input.Source)
                                                  : moduleInMir(Input.Source);
  std::unique_ptr<ir::Program> Program = ir::readProgram(Module, IsC);
  if (!Program)
    return Unavailable{"the IR is in a dialect that cannot be read"};
  if (IsC && !Program->WithoutParameters.empty() &&
      supports(Capability::DeclTag))
    restoreParameterTags(*Program);
  // Machine instructions, like assembly, may be anything.
  if (Input.Lang == Language::MIR) {
    Program->Uses.Present = ~uint64_t(ir::AsmPlacesCode);
    for (ir::Function &F : Program->Functions)
      F.Uses.Present |= Program->Uses.Present;
  }
  return Program;
}

const Artifact<ir::Program> &Artifacts::ir() {
  return Ir ? *Ir : Ir.emplace(readIr());
}

const Reference &Artifacts::host(Scrutiny Level) {
  auto [Found, IsNew] = References.try_emplace(Level);
  if (IsNew)
    Found->second = orElse(referenceFor(Input, Level));
  return Found->second;
}

} // namespace bpfhunt
