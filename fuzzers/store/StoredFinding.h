// One defect as a run keeps it: a folder of plain files.

#ifndef BPFHUNT_FUZZERS_STORE_STOREDFINDING_H
#define BPFHUNT_FUZZERS_STORE_STOREDFINDING_H

#include "fuzzers/store/Exhibits.h"
#include "harness/case/Case.h"
#include "harness/support/Json.h"
#include "harness/verdict/Verdict.h"

#include <map>
#include <set>

namespace bpfhunt {

constexpr StringRef FindingFile = "finding.json";

/// In order of urgency.
enum class Status { New, BackAgain, Flaky, Known, Fixed };

/// "new", "back-again", "flaky", "known" or "fixed".
StringRef nameOf(Status S);
std::optional<Status> parseStatus(StringRef Name);

/// Whether a finding of this status makes a run exit with 1.
inline bool needsAttention(Status S) { return S <= Status::BackAgain; }

/// Another way in which one regression shows, with a case that may be large.
struct Symptom {
  Finding What;
  Language Lang = Language::C;
  std::string Text;

  std::string fileName() const;
};

/// What a user has written into finding.json.
struct Annotations {
  /// Each may have several lines.
  std::string Note, Link;
  /// The keys that this bpfhunt does not know.
  std::map<std::string, llvm::json::Value> Keys;

  bool empty() const { return Note.empty() && Link.empty() && Keys.empty(); }
  /// Nothing of either is lost, and repetition changes nothing.
  void add(const Annotations &Other);
};

/// What the NOTE: and LINK: comments of a plain case say.
Annotations annotationsOf(const Case &C);

/// The folder that a finding was read from. The user's files there follow it.
struct Provenance {
  std::string Folder;
  std::set<std::string> OurFiles;
};

struct StoredFinding {
  /// Its Cause is never empty, and is its identity within a store.
  Finding What;
  Status State = Status::New;
  /// Why a known case that no longer shows it is not called fixed.
  std::string Reason;
  /// Whether it showed on some tries only. A regression is new all the same.
  bool IsIntermittent = false;
  /// Whether it was replayed from what --known named.
  bool Carried = false;
  /// False while it waits for reduction; Reduced is then the original.
  bool IsReduced = true;
  /// By run, so that merging a run twice counts it once.
  std::map<std::string, uint64_t> Hits;
  /// The keys of the unreduced hits that came down to it.
  std::set<std::string> SeenAs;
  double FirstSeenCpuSeconds = 0;

  /// Where it came from; empty for a case that no generator made.
  std::string Family;
  std::vector<uint64_t> Choices;
  /// About the least depth of nesting that fails, where depth is the trigger.
  uint64_t Depth = 0;

  Annotations Users;
  Provenance ReadFrom;
  /// The files that are no longer what bpfhunt wrote.
  std::set<std::string> Edited;

  Language Lang = Language::C;
  /// The files beside finding.json.
  std::string Original;
  std::string Reduced;
  std::string Output;
  std::string Repro;

  Exhibits Shown;
  /// By signature. That of What is not among them.
  std::map<std::string, Symptom> Symptoms;

  std::string reducedFile() const {
    return ("reduced" + extensionOf(Lang)).str();
  }
  /// Such a case may have lost the defect.
  bool hasEditedCase() const { return Edited.count(reducedFile()); }
  bool hasSymptom(const Finding &F) const {
    return F.signature() == What.signature() || Symptoms.count(F.signature());
  }
  /// One line for tables: what is wrong, and for a regression its origin.
  std::string title() const;
  /// "crash: " and the title.
  std::string kindAndTitle() const;
  /// The cause, and for a regression its origin. No two findings share it.
  std::string fullCause() const;
  /// Nothing for a case that the user has edited into something else.
  std::optional<Case> reducedCase() const;
  /// The name of its folder, which follows from its cause or its origin.
  std::string name() const;
  uint64_t hits() const;
  /// Whether its cause was worked out on a reduced case that still fails.
  bool isLiveCause() const { return IsReduced && State != Status::Fixed; }
};

/// Adds what \p Other knows of the same defect, and keeps the smaller case.
/// Neither order nor repetition matters.
void absorb(StoredFinding &Into, StoredFinding Other);

} // namespace bpfhunt

#endif
