// What a case's flags ask for. They are read here, in every spelling of clang's
// driver, -cc1, llc and opt, so that no other code looks at their text.

#ifndef BPFHUNT_HARNESS_CASE_COMPILEOPTIONS_H
#define BPFHUNT_HARNESS_CASE_COMPILEOPTIONS_H

#include "harness/case/FlagGroups.h"

#include <optional>

namespace bpfhunt {

/// What one flag decides.
enum class Setting {
  Other,
  Target,
  Cpu,
  Features,
  Level,
  DebugInfo,
  /// How DWARF is stored: compressed, split, 64-bit, in type units.
  DwarfEncoding,
  Language,
  /// Whether the product is an object, assembly, IR or nothing.
  Product,
  StackLimit,
};

/// A flag without its dashes and without -Xclang or -mllvm.
struct Flag {
  explicit Flag(FlagGroup Group);

  StringRef Name, Value;
  Setting Sets = Setting::Other;
};

enum class Product { Object, Assembly, Other };

struct CompileOptions {
  explicit CompileOptions(ArrayRef<Command> Pipeline);

  /// Nothing if the flags leave the target to the IR.
  std::optional<bool> TargetsBpf;
  bool IsBigEndian = false;
  /// N of -mcpu=vN, or 0 for the release's default.
  unsigned Cpu = 0;
  /// Nothing if the CPU decides.
  std::optional<bool> Alu32;
  /// What follows -O in the last stage, or that tool's default.
  std::string Level;
  bool HasDebugInfo = false;
  bool EncodesDwarf = false;
  bool IsCxx = false;
  Product Makes = Product::Other;
  bool RunsOptimizer = false;
  bool VerifiesMachineCode = false;
  bool OpaquePointers = false;
  bool RaisesBracketDepth = false;
  /// Whether any flag goes past clang's driver, by -Xclang or -mllvm.
  bool HasInternalFlags = false;
  uint64_t StackLimit = 512;
};

/// Removes the flags of \p C that decide \p Sets, and adds \p Instead.
void replaceFlags(Command &C, Setting Sets, ArrayRef<std::string> Instead = {});

/// Gives \p C an option of LLVM's, behind -mllvm if it is clang.
void addLlvmOption(Command &C, const Twine &Option);

/// Gives the clang command \p C an option of -cc1.
void addCc1Option(Command &C, const Twine &Option);

} // namespace bpfhunt

#endif
