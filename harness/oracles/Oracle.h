// An oracle judges one side of a case. It sees only the case's artifacts, so
// generated, reduced and users' cases are judged alike.

#ifndef BPFHUNT_HARNESS_ORACLES_ORACLE_H
#define BPFHUNT_HARNESS_ORACLES_ORACLE_H

#include "harness/artifacts/Artifacts.h"
#include "harness/verdict/Verdict.h"

namespace bpfhunt {

struct JudgeOptions {
  /// A search may set less than HangSeconds, and confirm what it finds.
  double CpuSeconds = HangSeconds;
  /// Skip the oracles that cannot report this kind.
  std::optional<FindingKind> Only;
  /// The calls are known to be well defined, as those of a generated case are,
  /// so the host is not asked before a wrong result is reported.
  bool TrustsCalls = false;
  /// Whether to try every change of one instruction on wrong code.
  bool TriesAnyPatch = false;
  /// The case is one of many, so inputs are searched for only briefly, but also
  /// if it has CALL lines.
  bool IsBrief = false;
};

struct TypeAudit;

struct Subject {
  Artifacts &Made;
  const JudgeOptions &Options;
  /// What the oracles before this one have found.
  const Verdict &SoFar;
  /// The walk over types that the oracles for BTF and CO-RE share.
  std::shared_ptr<TypeAudit> Types;
};

struct Oracle {
  StringRef Name;
  std::vector<FindingKind> Kinds;
  /// All but the first oracle are given only a case that has an object.
  OracleResult (*Run)(Subject &);
  /// Set for an oracle that runs only on a case that asks for it: how many of a
  /// campaign's cases in a thousand do.
  std::optional<unsigned> Share;
  /// Whether it is given assembly that has no object, too.
  bool JudgesRefusedAssembly = false;

  bool runsOn(const Case &C) const { return !Share || C.asksFor(Name); }
};

/// In the order in which they run.
ArrayRef<Oracle> allOracles();

/// An error if one of \p Names is neither an oracle's nor "all".
Error checkOracleNames(ArrayRef<std::string> Names);

/// Whether \p C asks for an oracle that does not run by default.
bool asksForOptionalOracle(const Case &C);

OracleResult judgeCompile(Subject &S);
OracleResult judgeObject(Subject &S);
OracleResult judgeCalls(Subject &S);
OracleResult judgeEffects(Subject &S);
OracleResult judgeBtf(Subject &S);
OracleResult judgeCore(Subject &S);
OracleResult judgeRelocated(Subject &S);
OracleResult judgeLoad(Subject &S);

OracleResult judgeAssembly(Subject &S);
OracleResult judgeRepeated(Subject &S);
OracleResult judgeLinked(Subject &S);

} // namespace bpfhunt

#endif
