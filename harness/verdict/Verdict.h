// What the harness concludes about a case, and what that conclusion covers.

#ifndef BPFHUNT_HARNESS_VERDICT_VERDICT_H
#define BPFHUNT_HARNESS_VERDICT_VERDICT_H

#include "harness/verdict/Finding.h"

#include <map>

namespace bpfhunt {

enum class Outcome { Ok, Finding, Unsupported, Invalid };

StringRef nameOf(Outcome O);

/// Why an oracle did not judge a case, or did not judge all of it.
struct Skip {
  /// A phrase with no name or number from the case, so that it can be counted.
  std::string Reason;
  std::string Detail;
  /// Set if the case as a whole has then not been judged.
  std::optional<Outcome> Refusal;
  /// False if the case has nothing for the oracle, such as no CALL line.
  bool Applies = true;
  /// Whether the front end took the case, and the backend rightly declined it.
  bool IsBackendLimit = false;
  /// Whether it was found that there is nothing to compare, by the source's own
  /// doing or for a fault that is reported. A run does not warn of those.
  bool IsAccountedFor = false;

  std::string describe() const {
    return Detail.empty() ? Reason : Reason + ": " + Detail;
  }
};

/// How much of a case's code an oracle ran.
struct RunCoverage {
  unsigned Functions = 0, FunctionsJudged = 0;
  /// The object's basic blocks, and those that ran on an input that was judged.
  unsigned Blocks = 0, BlocksRun = 0;
  uint64_t Inputs = 0;
  /// The names of the functions that were not judged, by the reason.
  std::map<std::string, std::vector<std::string>> Unjudged;
};

/// What one oracle makes of a case. With no finding and no skip, it passed.
struct OracleResult {
  std::vector<Finding> Findings;
  std::optional<Skip> Skipped;
  std::optional<RunCoverage> Coverage;

  OracleResult() = default;
  OracleResult(Finding F) { add(std::move(F)); }
  OracleResult(Skip Why) : Skipped(std::move(Why)) {}
  static OracleResult notApplicable(StringRef Why) {
    return Skip{.Reason = Why.str(), .Applies = false};
  }

  /// Keeps one finding for each pair of signature and cause.
  void add(Finding F);
  /// Keeps the first reason, or the first that refuses the case.
  void skip(Skip Why);
};

/// What one oracle did.
struct OracleReport {
  std::string Name;
  /// The kinds that it can report.
  std::vector<FindingKind> Kinds;
  bool Failed = false;
  std::optional<Skip> Skipped;
  std::optional<RunCoverage> Coverage;

  /// Wall time, with the further compiles that it made.
  double Seconds = 0;

  bool applies() const { return !Skipped || Skipped->Applies; }
  /// Whether it left unjudged something that it applies to.
  bool hasGap() const { return Skipped && Skipped->Applies; }
  /// "passed", "failed" or "skipped".
  StringRef result() const {
    return Failed ? "failed" : Skipped ? "skipped" : "passed";
  }
};

struct CodeSize {
  uint64_t Instructions = 0;
  /// The sum of the functions' frames.
  uint64_t StackBytes = 0;
};

/// The instructions that the kernel's verifier goes through for one program.
struct VerifierCost {
  std::string Program;
  /// With the baseline, and with the build under test.
  uint64_t Before = 0, After = 0;

  /// A small program may triple by one more branch.
  bool isJump() const { return After >= 3 * Before && After >= Before + 100; }
};

enum class Change {
  Same, ///< The two builds make the same of the case, or fail alike.
  Changed,
  Unread,   ///< Only the build under test can read the case.
  Unsteady, ///< The baseline's own result depends on the layout of its heap.
};

/// "same", "changed", "unread" or "unsteady".
StringRef nameOf(Change C);

/// How a build's result stands to a baseline's.
struct Comparison {
  Change Kind = Change::Same;
  /// What the build shows and the baseline does not get right either.
  std::vector<Finding> Shared;
  /// What the baseline shows and the build gets right.
  std::vector<Finding> Mended;
  /// The baseline's and the build's, if they make different objects.
  CodeSize Before, After;
  /// Whether the baseline does not compile the case, for a defect that the
  /// build does not show.
  bool FailsOtherwise = false;
  /// Of the programs that the kernel accepts from both builds.
  std::vector<VerifierCost> Costs;
};

struct Verdict {
  std::vector<Finding> Findings;
  /// In the order in which they ran. The first judges the compile itself.
  std::vector<OracleReport> Oracles;
  /// Unsupported or Invalid if the case could not be judged, and why.
  std::optional<Outcome> Refusal;
  std::string Reason;
  /// What the compiler printed.
  std::string Output;
  /// Set if there is a baseline. Findings then has only what is new.
  std::optional<Comparison> Against;
  /// Whether wrong code was left out of Findings, as the symptom of another.
  bool HasExplainedWrongCode = false;

  Outcome outcome() const;
  void record(StringRef Oracle, ArrayRef<FindingKind> Kinds, OracleResult R);

  const Finding *find(StringRef Signature) const;
  const Finding *find(FindingKind Kind) const;
  /// The finding that a reduction of \p F has to keep. It has the signature
  /// and, for a regression, stands no worse with the baseline.
  const Finding *keeps(const Finding &F) const;
  /// The finding that stopped the compile, if any.
  const Finding *compileFailure() const;
  /// The faulty relocation of which the wrong code \p F is a symptom, if any.
  const Finding *explanationOf(const Finding &F) const;

  /// Why a defect of this kind, or of any, might be there although no finding
  /// says so. Empty if the oracles for it judged all of the case.
  std::string gapFor(std::optional<FindingKind> Kind) const;
  /// Whether the backend rightly declined what the front end took.
  bool isBackendLimit() const;
};

} // namespace bpfhunt

#endif
