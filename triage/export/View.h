// What a test reads of a compile: the commands that give it, and its text.

#ifndef BPFHUNT_TRIAGE_EXPORT_VIEW_H
#define BPFHUNT_TRIAGE_EXPORT_VIEW_H

#include "triage/bisect/Releases.h"

namespace bpfhunt {

enum class View {
  IR,
  Assembly,
  /// With relocations, those of CO-RE too.
  Disassembly,
  /// With the bytes of each instruction, and of padding.
  Encodings,
  Symbols,
  JumpTables,
  Types,
  /// Of a compile that has to fail.
  Diagnostics,
};

/// A test, apart from its input.
struct TestDraft {
  View Reads = View::Assembly;
  /// Whole directives: "CHECK: exit".
  std::vector<std::string> Checks;
  /// Whether it rules out today's fault, and does not say what is right.
  bool OnlyForbids = false;
  /// A sentence on what it checks, if it knows more than the finding does.
  std::string Remark;
  /// Whether it asks for what a right compiler might leave out, and so is of
  /// use only if a later release is seen to pass it.
  bool NeedsWitness = false;
};

/// The flags with which llvm-objdump gives \p V; empty if it does not.
std::vector<std::string> objdumpFlagsFor(View V);

/// The lit command that compiles \p File, with the product on standard output
/// unless \p Output is given.
std::string litCommandOf(const Case &C, StringRef Output = "",
                         StringRef File = "%s");

/// The commands that give \p V of \p C to FileCheck. If there is a \p Feeder,
/// that command's output stands for the test's own text.
std::vector<std::string> runLinesOf(const Case &C, View V,
                                    StringRef Feeder = "");

class Viewer {
public:
  /// Objects are read by the newest llvm-objdump, as they are in a fixed tree.
  explicit Viewer(const ReleaseMatrix &Matrix);

  /// Empty if a command fails. An error is a broken environment or an
  /// interrupt.
  Expected<std::string> outputOf(Judge &J, const Case &C, View V,
                                 const Limits &Limit = {}) const;

private:
  Judge *Dumper = nullptr;
};

} // namespace bpfhunt

#endif
