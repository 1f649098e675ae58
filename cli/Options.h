// Declares a subcommand's options, and runs the one that is asked for. CLI11
// does the work, in one source file, since its header is slow to compile.

#ifndef BPFHUNT_CLI_OPTIONS_H
#define BPFHUNT_CLI_OPTIONS_H

#include "harness/support/LLVM.h"

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace CLI {
class App;
} // namespace CLI

namespace bpfhunt {

/// The exit codes that scripts are written against.
enum ExitCode { Done = 0, FoundSomething = 1, BadUsage = 2, NotJudged = 3 };

/// Names are as CLI11 takes them: "-o,--output", or "FILE" for an operand.
class Options {
public:
  explicit Options(CLI::App &App, std::vector<std::string> &Trailing)
      : App(App), Trailing(Trailing) {}

  void flag(StringRef Names, bool &Value, StringRef Help);
  void text(StringRef Names, StringRef Meta, std::string &Value,
            StringRef Help);
  /// May be repeated, or hold several values between commas.
  void list(StringRef Names, StringRef Meta, std::vector<std::string> &Values,
            StringRef Help);
  /// May be repeated.
  void paths(StringRef Names, std::vector<std::string> &Values, StringRef Help);
  void number(StringRef Names, std::optional<uint64_t> &Value, StringRef Help);
  void operand(StringRef Name, std::string &Value, StringRef Help);
  /// One or more.
  void operands(StringRef Name, std::vector<std::string> &Values,
                StringRef Help);
  /// Makes the option that was declared last a required one.
  void required();

  void toolchain(std::string &Name);
  void baseline(std::string &Name);
  void known(std::vector<std::string> &Paths);
  void generators(std::vector<std::string> &Names);
  void oracles(std::vector<std::string> &Names);
  /// dispatch() selects the kernel, before the subcommand runs.
  void kernel();
  void jobs(std::optional<uint64_t> &Count);
  /// What follows `--`. It is an error for a command that does not ask for it.
  const std::vector<std::string> &compilerFlags();

  bool takesFlags() const { return TakesFlags; }
  const std::string &kernelImage() const { return KernelImage; }

private:
  CLI::App &App;
  std::vector<std::string> &Trailing;
  bool TakesFlags = false;
  std::string KernelImage;
};

/// What -j asked for, or else one for each core.
unsigned jobsOf(std::optional<uint64_t> Asked);

class Subcommand {
public:
  virtual ~Subcommand() = default;
  virtual void declare(Options &O) = 0;
  /// An error is printed, and the exit code is BadUsage.
  virtual Expected<int> run() = 0;
  /// Whether it watches interrupted(). If not, an interrupt ends it at once.
  virtual bool stopsInGoodOrder() const { return true; }
};

struct SubcommandEntry {
  StringRef Name;
  StringRef Summary;
  std::unique_ptr<Subcommand> (*Create)();
};

/// Parses the command line and runs the subcommand that it names.
int dispatch(ArrayRef<SubcommandEntry> Entries, int Count, char **Words);

} // namespace bpfhunt

#endif
