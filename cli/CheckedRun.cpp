#include "cli/CheckedRun.h"

#include "fuzzers/campaign/Resume.h"
#include "fuzzers/hits/Assessment.h"
#include "fuzzers/hits/Confirm.h"
#include "fuzzers/hits/Exhibit.h"
#include "fuzzers/report/Terminal.h"
#include "harness/artifacts/SelfContained.h"
#include "harness/support/Text.h"
#include "triage/Identity.h"

namespace bpfhunt {

/// A real program shrinks to a few lines in this time, headers and all.
static constexpr double ReductionSeconds = 20;

Expected<std::unique_ptr<CheckedRun>>
CheckedRun::open(StringRef Folder, Judge &J, const KnownCases &Known) {
  std::unique_ptr<ScratchFolder> Scratch;
  if (Folder.empty())
    if (Error E = ScratchFolder::create().moveInto(Scratch))
      return E;
  Expected<Store> Findings = Store::open(Scratch ? Scratch->path() : Folder);
  if (!Findings)
    return Findings.takeError();
  RunRequest Request{J.toolchain()};
  if (J.baseline())
    Request.Baseline = J.baseline()->toolchain();
  Expected<RunRecord> Record = recordFor(Request, *Findings);
  if (!Record)
    return Record.takeError();
  if (Error E = Findings->carryUnreadable(Known.Unreadable))
    return E;
  Record->KnownCases = Known.Cases.size();
  Record->Replayed = 0;
  return std::unique_ptr<CheckedRun>(new CheckedRun(
      std::move(Scratch), std::move(*Findings), std::move(*Record)));
}

Error CheckedRun::addKnown(Judge &J, const KnownCase &K) {
  Expected<Replay> Result = replay(J, K);
  if (!Result)
    return Result.takeError();
  std::lock_guard Guard(Lock);
  for (StoredFinding &F : Result->Findings)
    if (Error E = Findings.add(std::move(F)).takeError())
      return E;
  ++Record.Replayed;
  return Error::success();
}

/// The name that it is stored under; empty if it cannot be.
Expected<std::string> CheckedRun::store(Judge &J, const Case &C,
                                        const Finding &Blamed) {
  std::unique_lock Guard(Lock);
  if (std::string Name = Findings.liveNameFor(Blamed);
      !Name.empty() && (Blamed.Origin.empty() ||
                        Findings.findings().at(Name).hasSymptom(Blamed)))
    return Name;
  std::string Key = identityOf(Blamed) + "\n" + Blamed.signature();
  if (auto Found = ReducedTo.find(Key); Found != ReducedTo.end())
    return Found->second;
  Guard.unlock();
  if (C.Object)
    return "";
  Hit H{Blamed};
  H.What.Origin.clear();
  if (Error E = selfContained(J.compiler(), C.replaying(Blamed.Input))
                    .moveInto(H.Input))
    return E;
  Expected<ReducedHit> Small =
      reduceHit(J, H, {{}, ReductionSeconds}, [](const Hit &) {});
  if (!Small || !Small->Record)
    return Small ? Expected<std::string>("") : Small.takeError();
  Guard.lock();
  std::string Name = ReducedTo[Key] = Findings.nameFor(*Small->Record);
  if (Error E = Findings.add(std::move(*Small->Record)).takeError())
    return E;
  return Name;
}

Error CheckedRun::add(Judge &J, FileVerdict &File) {
  for (auto [F, Way] : llvm::zip(File.Result.Findings, File.Ways)) {
    Expected<std::string> Name = store(J, Way.Input, F);
    if (!Name)
      return Name.takeError();
    std::lock_guard Guard(Lock);
    if (Name->empty()) {
      Way.State = Status::New;
      ++Record.Count.Unstored[jsonText(File.File + ": " + F.signature())];
      continue;
    }
    Earlier.erase(*Name);
    Findings.addHits(*Name, Record.Id, jsonText(File.File), 1);
    Way.State = Findings.findings().at(*Name).State;
  }
  return Error::success();
}

Error CheckedRun::finish(const Tally &Count, bool IsWhole, raw_ostream &Out) {
  Record.Count.add(Count);
  Record.Count.CpuSeconds += totalCpuSeconds();
  Record.Finished = IsWhole;
  Findings.summary().add(Record);
  if (Error E = Findings.save())
    return E;
  if (Scratch || !IsWhole)
    return Error::success();
  Out.flush();
  Error Result = exhibitObjects(Findings, Record.Tools);
  if (!Result)
    Result = assessFindings(Findings, {Record.Tools, Record.Baseline},
                            printAssessing);
  printFindings(Findings, Out);
  Out.flush();
  if (!Earlier.empty())
    llvm::errs() << "bpfhunt: warning: '" << Findings.folder()
                 << "' also holds " << plural(Earlier.size(), "finding")
                 << " of an earlier check that no file shows now; for a report "
                    "of this check alone, give -o a new folder\n";
  return Result;
}

} // namespace bpfhunt
