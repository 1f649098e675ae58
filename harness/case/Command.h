// One stage of a RUN line: a tool of the toolchain and its flags.

#ifndef BPFHUNT_HARNESS_CASE_COMMAND_H
#define BPFHUNT_HARNESS_CASE_COMMAND_H

#include "harness/support/LLVM.h"

#include <string>
#include <vector>

namespace bpfhunt {

/// A RUN line names the first three. Oracles give the others a product as the
/// source of a case.
enum class Tool {
  Clang,
  Llc,
  Opt,
  Objdump,
  IrLinker,
  /// libbpf's linker, which comes with bpfhunt.
  ObjectLinker
};

StringRef nameOf(Tool Program);

struct Command {
  Tool Program = Tool::Clang;
  /// Everything but the input and the output, which the harness supplies.
  /// It includes `-c` or `-filetype=obj`.
  std::vector<std::string> Flags;

  bool operator==(const Command &) const = default;
};

/// Splits \p Line into words as a shell would, expanding nothing.
std::vector<std::string> splitWords(StringRef Line);

/// Joins \p Words so that splitWords() or a POSIX shell gives them back.
std::string joinWords(ArrayRef<std::string> Words);

/// Parses what follows `RUN:`. Inputs and outputs are dropped.
Expected<std::vector<Command>> parsePipeline(StringRef Line);

/// A command from \p Words, as they would follow the tool's name.
Expected<Command> makeCommand(Tool Program, ArrayRef<std::string> Words);

std::string printPipeline(ArrayRef<Command> Pipeline);

} // namespace bpfhunt

#endif
