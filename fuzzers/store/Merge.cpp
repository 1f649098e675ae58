#include "fuzzers/store/Merge.h"

#include "llvm/ADT/StringExtras.h"

namespace bpfhunt {

static Error
requireOneCompiler(ArrayRef<std::pair<StringRef, const Summary *>> Parts) {
  std::map<std::string, std::set<StringRef>> FoldersByVersion;
  std::vector<const RunRecord *> Runs;
  bool AreAlike = true;
  for (const auto &[Folder, Totals] : Parts)
    for (const RunRecord &Run : Totals->Runs) {
      FoldersByVersion[Run.describeBuilds()].insert(Folder);
      for (const RunRecord *Other : Runs)
        AreAlike &= Run.hasSameBuilds(*Other);
      Runs.push_back(&Run);
    }
  if (AreAlike)
    return Error::success();
  std::string Message = "these runs used different compilers; merge each group "
                        "by itself, or compare them with 'run --known':";
  for (const auto &[Version, Folders] : FoldersByVersion)
    Message += "\n  " + Version + ": " + llvm::join(Folders, ", ");
  return makeError(Message);
}

/// Removes what one shard had no time to reduce, if another did reduce it.
static Error dropSuperseded(Store &Out) {

  std::map<std::string, std::string> Heirs;
  for (const auto &[Name, F] : Out.findings())
    if (std::string Heir = F.IsReduced ? "" : Out.liveNameFor(F.What);
        !Heir.empty())
      Heirs[Name] = Heir;
  for (const auto &[Name, Heir] : Heirs)
    if (Error E = Out.remove(Name, Heir))
      return E;
  return Error::success();
}

Error mergeRuns(ArrayRef<std::string> Folders, Store &Out) {
  std::vector<RunFolder> Runs(Folders.size());
  std::vector<std::pair<StringRef, const Summary *>> Parts{
      {Out.folder(), &Out.summary()}};
  for (auto [Folder, Run] : llvm::zip(Folders, Runs)) {
    if (Error E = readRunFolder(Folder).moveInto(Run))
      return E;
    Parts.emplace_back(Folder, &Run.Totals);
  }
  if (Error E = requireOneCompiler(Parts))
    return E;

  Out.writeInBulk();
  for (RunFolder &Run : Runs) {
    for (StoredFinding &F : Run.Findings)
      if (Error E = Out.add(std::move(F)).takeError())
        return E;
    if (Error E = Out.carryUnreadable(Run.Unreadable))
      return E;
    for (RunRecord &Record : Run.Totals.Runs)
      Out.summary().add(std::move(Record));
  }
  llvm::sort(Out.summary().Runs, [](const RunRecord &A, const RunRecord &B) {
    return std::tie(A.Shard, A.Id) < std::tie(B.Shard, B.Id);
  });
  if (Error E = dropSuperseded(Out))
    return E;
  return Out.save();
}

} // namespace bpfhunt
