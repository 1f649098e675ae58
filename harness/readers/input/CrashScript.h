// The script that a crashing clang writes beside the preprocessed source.

#ifndef BPFHUNT_HARNESS_READERS_INPUT_CRASHSCRIPT_H
#define BPFHUNT_HARNESS_READERS_INPUT_CRASHSCRIPT_H

#include "harness/case/Command.h"

namespace bpfhunt {

struct CrashScript {
  /// The name of the source, without a folder.
  std::string Source;
  /// The driver's flags, which suit any release, if the script records them;
  /// then the -cc1 command, which the reporter may have edited.
  std::vector<Command> Commands;
};

/// Whether \p Text starts as clang's scripts do.
bool isCrashScript(StringRef Text);

/// The script is read, never run.
Expected<CrashScript> readCrashScript(StringRef Text);

} // namespace bpfhunt

#endif
