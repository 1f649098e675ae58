#include "harness/machines/kernel/LoadReport.h"

#include "harness/machines/kernel/Guest.h"
#include "harness/readers/object/BpfObject.h"
#include "harness/support/Text.h"

#include "llvm/BinaryFormat/ELF.h"
#include "llvm/Support/Regex.h"

#include <deque>

namespace bpfhunt {

static constexpr size_t ShownInstructions = 6;

const VerifiedProgram *LoadReport::find(StringRef Name) const {
  auto Found = llvm::find_if(
      Programs, [&](const VerifiedProgram &P) { return P.Name == Name; });
  return Found == Programs.end() ? nullptr : &*Found;
}

bool LoadReport::isAccepted() const {
  return !Programs.empty() && Refusal.empty() && Stopped.empty() &&
         llvm::all_of(Programs, std::mem_fn(&VerifiedProgram::isAccepted));
}

bool hasPrograms(const BpfObject &Object) {
  return llvm::any_of(Object.symbols(), [&](const Symbol &S) {
    const Section &Home = Object.sections()[S.SectionIndex];
    return S.Type == llvm::ELF::STT_FUNC && Home.isCode() &&
           Home.Name != ".text" && !Home.Name.starts_with(".text.");
  });
}

/// Whether the verifier prints \p Line on its way, with or without a complaint.
static bool isProgress(StringRef Line) {
  static const llvm::Regex Progress(
      "^(verification time|stack depth|processed |Validating |; |"
      "[Ff]unc#[0-9]+ .*(assumed valid|is safe|@)|[0-9]+: |$)");
  return Progress.match(Line);
}

static bool isInstruction(StringRef Line) {
  static const llvm::Regex Instruction("^[0-9]+: \\([0-9a-f]{2}\\) ");
  return Instruction.match(Line);
}

/// The verifier also complains of a call that does not fit the BTF of a static
/// function, and then goes on. What stopped it follows the last instruction.
static void keepLastComplaint(VerifiedProgram &P) {
  ArrayRef<std::string> Trace = P.LastSteps;
  auto Last = llvm::find_if(llvm::reverse(Trace), isInstruction);
  ArrayRef<std::string> End = Trace.take_back(Last - Trace.rbegin());
  auto First = llvm::find_if(P.Complaint, [&](const std::string &Line) {
    return llvm::is_contained(End, Line);
  });
  if (P.Complaint.empty())
    P.Complaint = {"it gives no reason"};
  else
    P.Complaint.erase(P.Complaint.begin(),
                      std::min(First, P.Complaint.end() - 1));
}

/// Keeps the last instructions of a trace, without the states of registers, and
/// their source lines.
static void keepLastSteps(std::vector<std::string> &Trace) {
  static const llvm::Regex State(" +(;|[0-9]+: ).*");
  std::vector<std::string> Kept;
  size_t Instructions = 0;
  for (StringRef Line : llvm::reverse(Trace)) {
    if (Line.starts_with("; ") && Instructions) {
      Kept.push_back(Line.str());
      if (Instructions >= ShownInstructions)
        break;
    } else if (isInstruction(Line) && Instructions++ < ShownInstructions) {
      Kept.push_back(State.sub("", Line));
    }
  }
  Trace.assign(Kept.rbegin(), Kept.rend());
}

/// Reads the numbers that \p Text starts with, and gives the name after them.
template <typename... Ts>
static std::string nameAfter(StringRef Text, Ts &...Numbers) {
  ((Text.consumeInteger(10, Numbers), Text.consume_front(" ")), ...);
  return oneLine(Text);
}

LoadReport readLoadReport(const GuestAnswer &Answer) {
  LoadReport Report{.Stopped = Answer.Stopped, .LastWords = Answer.LastWords};
  std::vector<bool> Rejected;
  for (StringRef Line : Answer.Lines) {
    auto [Label, Rest] = Line.split(' ');
    if (Label == "accepted" || Label == "rejected") {
      VerifiedProgram &P = Report.Programs.emplace_back();
      P.Name = nameAfter(Rest, P.Processed, P.Type);
      Rejected.push_back(Label == "rejected");
    } else if (Label == "map") {
      LoadedMap &M = Report.Maps.emplace_back();
      M.Name = nameAfter(Rest, M.Type, M.KeyBytes, M.ValueBytes, M.Entries);
    } else if (Label == "untyped") {
      Report.Untyped.push_back(oneLine(Rest));
    } else if (Label == "refused") {
      Rest.consume_front("libbpf: ");
      Report.Refusal.push_back(oneLine(Rest));
    } else if (Label == "log" && !Rejected.empty() && !isProgress(Rest)) {
      Report.Programs.back().Complaint.push_back(oneLine(Rest));
    } else if (Label == "trace" && !Rejected.empty()) {
      Report.Programs.back().LastSteps.push_back(oneLine(Rest));
    }
  }
  for (auto [P, IsRejected] : llvm::zip(Report.Programs, Rejected)) {
    if (IsRejected)
      keepLastComplaint(P);
    keepLastSteps(P.LastSteps);
  }
  return Report;
}

Expected<LoadReport> loadInGuest(const BpfObject &Object, double CpuSeconds) {
  // The oracle, the baseline and the second opinion ask about the same objects.
  constexpr size_t MaxRecent = 4;
  static thread_local std::deque<std::pair<std::string, LoadReport>> Recent;
  for (const auto &[Bytes, Report] : Recent)
    if (Bytes == Object.bytes())
      return Report;

  Guest &Machine = Guest::ofThisThread();
  Expected<GuestAnswer> Answer =
      Machine.run(GuestLoad, Object.bytes(), CpuSeconds);
  if (!Answer)
    return Answer.takeError();
  LoadReport Report = readLoadReport(*Answer);
  Report.NewestCpu = Machine.newestCpu();
  if (Report.Stopped.empty())
    Recent.emplace_front(Object.bytes(), Report);
  Recent.resize(std::min(Recent.size(), MaxRecent));
  return Report;
}

} // namespace bpfhunt
