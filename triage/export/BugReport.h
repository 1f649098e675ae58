// Writes an issue for LLVM's tracker, in Markdown.

#ifndef BPFHUNT_TRIAGE_EXPORT_BUGREPORT_H
#define BPFHUNT_TRIAGE_EXPORT_BUGREPORT_H

#include "triage/export/BugFacts.h"
#include "triage/export/Expected.h"

namespace bpfhunt {

std::string writeBugReport(const BugFacts &Facts);

} // namespace bpfhunt

#endif
