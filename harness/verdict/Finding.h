// One defect of the compiler, as one case shows it.

#ifndef BPFHUNT_HARNESS_VERDICT_FINDING_H
#define BPFHUNT_HARNESS_VERDICT_FINDING_H

#include "harness/support/LLVM.h"

#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace bpfhunt {

enum class FindingKind {
  Crash,
  Hang,
  Memory,
  Fatal,
  Verifier,
  Object,
  Btf,
  Core,
  WrongCode,
  Load,
  Assembly,
};

constexpr FindingKind AllKinds[] = {
    FindingKind::Crash, FindingKind::Hang,     FindingKind::Memory,
    FindingKind::Fatal, FindingKind::Verifier, FindingKind::Object,
    FindingKind::Btf,   FindingKind::Core,     FindingKind::WrongCode,
    FindingKind::Load,  FindingKind::Assembly};

StringRef nameOf(FindingKind K);
std::optional<FindingKind> parseKind(StringRef Name);

/// Whether findings of this kind are failures to compile, as opposed to faults
/// in an object.
inline bool isCompileFailure(FindingKind K) {
  return K <= FindingKind::Verifier;
}

/// Where the compiler was when it failed. Each part is empty if it is unknown.
struct FailureSite {
  /// The pass that was running, or that ran before the machine verifier.
  std::string Pass;
  /// The frame at fault, or those that repeat.
  std::string Frames;
  /// The family of the instruction that the machine verifier complains of.
  std::string Opcode;
  bool OverflowsStack = false;
};

/// A small change to an object that makes every call right.
struct Patch {
  /// What that says is wrong: "an atomic that should fetch". Empty for none.
  std::string Fault;
  /// Whether it changes a table, as opposed to an instruction.
  bool IsInData = false;
  /// The object with the change made. It is not stored.
  std::string Mended;
};

/// What experiments show that faulty code needs. Each part may be empty.
struct Attribution {
  /// The pass of the code generator without which the code is right.
  std::string Pass;
  /// What the source has to use: "computed goto".
  std::string Construct;
  /// What it has to be compiled with: "-O0, alu32".
  std::string Flags;
  /// What is wrong with an instruction, if only a wider search finds a patch.
  std::string Fault;
};

/// An instruction of an object.
struct CodeSpot {
  uint32_t Section = 0;
  /// In bytes.
  uint64_t Offset = 0;
};

struct Expectation;

struct Finding {
  FindingKind Kind = FindingKind::Crash;
  /// What is broken, with no name or number from the case.
  std::string Rule;
  /// Where, what was expected and what happened, in the case's own terms.
  std::string Detail;
  /// What would have to be fixed, if more is known than the signature says. An
  /// oracle's is a first idea, which blame() replaces.
  std::string Cause;

  FailureSite Site;
  Patch Mend;
  /// Set with the cause, for wrong code and broken machine code.
  std::optional<Attribution> Blamed;
  /// The instruction at which it shows, and what the object should hold, for
  /// the rules that know. Neither is stored, since they hold for one object.
  std::optional<CodeSpot> At;
  std::shared_ptr<const Expectation> Wanted;

  /// For wrong code that a search found, the INPUT line that shows it.
  std::string Input;
  /// For wrong code, the functions that ran. For a malformed object, the
  /// symbols at fault. For a relocation that makes code compute something
  /// wrong, the functions that hold it.
  std::vector<std::string> Symbols;
  /// Whether the fault is the front end's, although it shows in the object.
  bool InFrontEnd = false;
  /// Where the rule is broken, in terms that hold on any build: the calls that
  /// fail, the paths to types, or what is lost. Many rules name none.
  std::set<std::string> Places;

  /// Whether a baseline gets the case right.
  bool IsRegression = false;
  /// Whether the baseline has another finding of this kind in the case.
  bool IsBesideOldDefect = false;
  /// Whether it is a finding only because the baseline compiles or emits what
  /// this build does not.
  bool IsLoss = false;
  /// For a regression between two builds of one release, the first pass whose
  /// output differs.
  std::string Origin;

  /// The oracle that a case has to ask for to show it; empty if that one runs
  /// by default.
  std::string OptionalOracle;
  /// For the assembler, the line at fault.
  unsigned Line = 0;
  /// For the disassembler, the bytes of the instruction.
  std::string Encoding;

  /// One line that stays the same while the case is reduced.
  std::string signature() const;
  std::string cause() const { return Cause.empty() ? signature() : Cause; }
};

} // namespace bpfhunt

#endif
