// Every view of one case that an oracle may want. Each is made once, when it is
// first asked for, and is a value or the reason why there is none.

#ifndef BPFHUNT_HARNESS_ARTIFACTS_ARTIFACTS_H
#define BPFHUNT_HARNESS_ARTIFACTS_ARTIFACTS_H

#include "harness/machines/host/Host.h"
#include "harness/readers/btf/Btf.h"
#include "harness/readers/dwarf/DebugInfo.h"
#include "harness/readers/ir/Program.h"
#include "harness/readers/object/Code.h"
#include "harness/toolchain/Capabilities.h"
#include "harness/toolchain/Compiler.h"

#include <list>

namespace bpfhunt {

struct LoadReport;

struct Unavailable {
  /// With no name or number from the case.
  std::string Reason;
};

template <typename T> class Artifact {
public:
  Artifact(std::unique_ptr<T> Value) : Value(std::move(Value)) {}
  Artifact(T Value) : Value(std::make_unique<T>(std::move(Value))) {}
  Artifact(Unavailable Why) : Reason(std::move(Why.Reason)) {}

  explicit operator bool() const { return Value != nullptr; }
  const T &operator*() const { return *Value; }
  const T *operator->() const { return Value.get(); }
  const std::string &reason() const { return Reason; }

private:
  std::unique_ptr<T> Value;
  std::string Reason;
};

/// A broken environment or an interrupt makes artifacts unavailable too. The
/// owner must ask takeError() before it believes what was made of them.
class Artifacts {
public:
  /// \p Input must outlive it.
  Artifacts(const Case &Input, Compiler &Compile)
      : Input(Input), Options(Input.options()), Compile(Compile) {}
  Artifacts(const Artifacts &) = delete;

  const Case &Input;
  const CompileOptions Options;

  const Toolchain &toolchain() const { return Compile.toolchain(); }
  /// The release that made the object, which may have come from elsewhere.
  unsigned release();
  bool supports(Capability Wanted);
  /// Why the toolchain cannot run the case's commands; empty if it can.
  std::string missingTool() const;

  /// Makes the compile itself with \p Other, and with this much CPU time. By
  /// default it has HangSeconds, and more if the case is large.
  void compileWith(Compiler &Other, double CpuSeconds);
  const Compilation &compilation();

  const Artifact<BpfObject> &object();
  /// There must be an object.
  const Code &code();
  const Artifact<btf::Btf> &btf();
  const Artifact<debug::DebugInfo> &dwarf();

  /// Whether the toolchain takes the input at all: the front end, for C, and
  /// the parser and verifier, for IR.
  const Compilation &frontEnd();
  /// The front end's IR, or that of the case itself.
  const Artifact<ir::Program> &ir();
  /// Whether the source itself declares \p Name, and does not ask for it to be
  /// left without debug info. Nothing if the front end does not tell.
  std::optional<bool> declaresVisibly(StringRef Name);

  /// What the calls return on the host. See HostReference.h.
  const Reference &host(Scrutiny Level);

  /// What the guest kernel makes of the programs. There must be a kernel and an
  /// object. Only the first call's limit counts.
  const LoadReport &loaded(double CpuSeconds);

  /// Whether the C compiles to other code with the host's predefined macros, as
  /// it does if it tests for a release or a feature of BPF.
  bool dependsOnMacrosOfBuild();

  /// Whether clang warns of the source under -W\p Warning.
  bool warnsOf(StringRef Warning);

  /// Whether a macro such as __TIME__ makes the source another each time.
  bool dependsOnTime() { return warnsOf("date-time"); }
  bool ignoresAttribute() { return warnsOf("unknown-attributes"); }

  /// The artifacts of a changed case. They live as long as these.
  Artifacts &variant(Case Changed);
  /// Those of the same case, compiled where variants are. That is these, unless
  /// another compiler made the object: debug info names the compiler's folder.
  Artifacts &besideVariants();
  /// Those of the same case, compiled with another layout of the heap.
  Artifacts &perturbed();

  Error takeError();

private:
  Compilation run(Compiler &With, const Case &C, const Limits &Limit = {});
  template <typename T> T orElse(Expected<T> Value, T Instead = {}) {
    if (Value)
      return std::move(*Value);
    std::string Message = toString(Value.takeError());
    if (!Owner->Failure)
      Owner->Failure = Message;
    return Instead;
  }
  Artifact<ir::Program> readIr();
  void restoreParameterTags(ir::Program &Program);

  Compiler &Compile;
  Artifacts *Owner = this;
  /// Null until it is needed, unless it is these.
  Artifacts *BesideVariants = this;
  std::optional<std::string> Failure;
  std::list<Case> ChangedCases;
  std::list<Artifacts> Variants;

  std::optional<Compilation> Compiled, Read;
  std::optional<Artifact<BpfObject>> Object;
  std::shared_ptr<const LoadReport> Loaded;
  std::optional<Code> Text;
  std::optional<Artifact<btf::Btf>> Types;
  std::optional<Artifact<debug::DebugInfo>> Dwarf;
  std::optional<Artifact<ir::Program>> Ir;
  std::map<Scrutiny, Reference> References;
};

/// The CPU time after which a compile is a hang.
constexpr double HangSeconds = 10;

/// The same for \p C, which gets more if it is large.
double hangSecondsFor(const Case &C);

} // namespace bpfhunt

#endif
