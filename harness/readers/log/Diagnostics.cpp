#include "harness/readers/log/Diagnostics.h"

#include "harness/support/Text.h"

namespace bpfhunt {

std::vector<Diagnostic> readDiagnostics(StringRef Printed) {
  std::vector<Diagnostic> All;
  for (StringRef Line : splitLines(Printed))
    for (StringRef Severity : {": error: ", ": warning: "}) {
      auto [Where, Message] = Line.split(Severity);
      // The driver's remarks on flags start with its name, and have no line.
      if (Message.empty() || (Severity != ": error: " && !Where.contains(':')))
        continue;
      Diagnostic &D = All.emplace_back(0, Severity == ": error: ", Message);
      if (Where.consume_front("case.s:"))
        Where.consumeInteger(10, D.Line);
    }
  return All;
}

} // namespace bpfhunt
