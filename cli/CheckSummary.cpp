#include "cli/CheckSummary.h"

#include "harness/support/Text.h"
#include "triage/Identity.h"

namespace bpfhunt {

static constexpr size_t MaxFilesShown = 5;

void CheckSummary::add(const FileVerdict &One) {
  Count.countVerdict(One.Result);
  for (const auto &[F, Way] : llvm::zip(One.Result.Findings, One.Ways)) {
    Defect &D = Defects[identityOf(F)];
    D.Title = (Way.State ? nameOf(*Way.State).str() + " " : "") +
              oneLine(StoredFinding{F}.kindAndTitle());
    if (!llvm::is_contained(D.Files, One.File))
      D.Files.push_back(One.File);
  }
}

void CheckSummary::print(raw_ostream &Out) const {
  std::vector<std::string> Parts;
  for (const auto &[Verdict, Files] : Count.Verdicts)
    Parts.push_back(Verdict == nameOf(Outcome::Finding)
                        ? formatv("{0} with findings", Files).str()
                        : formatv("{0} {1}", Files, Verdict).str());
  if (Unreadable)
    Parts.push_back(formatv("{0} not read", Unreadable));
  Out << formatv("\n{0}: {1}. {2}{3}\n",
                 plural(Count.Cases + Unreadable, "file"),
                 llvm::join(Parts, ", "), plural(Defects.size(), "defect"),
                 Defects.empty() ? "." : ":");
  std::multimap<size_t, const Defect *, std::greater<>> ByFiles;
  for (const auto &[Identity, D] : Defects)
    ByFiles.emplace(D.Files.size(), &D);
  for (auto [Files, D] : ByFiles) {
    Out << "  " << D->Title << " (" << plural(Files, "file") << ")\n";
    for (StringRef File : ArrayRef(D->Files).take_front(MaxFilesShown))
      Out << "    " << File << "\n";
    if (Files > MaxFilesShown)
      Out << "    and " << Files - MaxFilesShown << " more\n";
  }
}

} // namespace bpfhunt
