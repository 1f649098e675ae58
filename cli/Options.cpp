#include "cli/Options.h"

#include "cli/KernelOption.h"
#include "harness/machines/kernel/Guest.h"
#include "harness/oracles/Oracle.h"
#include "harness/toolchain/process/InheritedLimits.h"
#include "harness/toolchain/process/Interrupt.h"

#include "llvm/Support/Threading.h"
#include "llvm/Support/raw_ostream.h"

#include <CLI/CLI.hpp>
#include <csignal>
#include <deque>
#include <unistd.h>

namespace bpfhunt {

/// More jobs than this is a typing mistake.
static constexpr unsigned MaxJobs = 1024;

void Options::flag(StringRef Names, bool &Value, StringRef Help) {
  App.add_flag(Names.str(), Value, Help.str());
}

void Options::text(StringRef Names, StringRef Meta, std::string &Value,
                   StringRef Help) {
  App.add_option(Names.str(), Value, Help.str())
      ->type_name(Meta.str())
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
}

void Options::list(StringRef Names, StringRef Meta,
                   std::vector<std::string> &Values, StringRef Help) {
  App.add_option(Names.str(), Values, Help.str())
      ->type_name(Meta.str())
      ->delimiter(',')
      ->allow_extra_args(false);
}

void Options::paths(StringRef Names, std::vector<std::string> &Values,
                    StringRef Help) {
  App.add_option(Names.str(), Values, Help.str())
      ->type_name("PATH")
      ->allow_extra_args(false);
}

void Options::number(StringRef Names, std::optional<uint64_t> &Value,
                     StringRef Help) {
  // CLI11 would read "-1" as the largest number.
  auto Parse = [&Value, Name = Names.str()](const std::string &Text) {
    StringRef Digits = Text;
    if (Digits.getAsInteger(Digits.consume_front("0x") ? 16 : 10,
                            Value.emplace()))
      throw CLI::ValidationError(Name, "'" + Text + "' is not a whole number");
  };
  App.add_option_function<std::string>(Names.str(), Parse, Help.str())
      ->type_name("N")
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
}

void Options::operand(StringRef Name, std::string &Value, StringRef Help) {
  App.add_option(Name.str(), Value, Help.str())->type_name("")->required();
}

void Options::operands(StringRef Name, std::vector<std::string> &Values,
                       StringRef Help) {
  App.add_option(Name.str(), Values, Help.str())->type_name("")->required();
}

void Options::required() { App.get_options().back()->required(); }

void Options::toolchain(std::string &Name) {
  text("--toolchain", "T", Name,
       "A release number, an LLVM folder or a clang (default: the newest clang "
       "on PATH)");
}

void Options::baseline(std::string &Name) {
  text("--against", "T", Name,
       "The baseline, named like --toolchain: report only what it gets right "
       "or cannot read");
  // An unset variable in a script must not turn the comparison off.
  App.get_options().back()->check([](const std::string &Text) {
    return Text.empty() ? "the name of the baseline is empty" : "";
  });
}

void Options::known(std::vector<std::string> &Paths) {
  paths("--known", Paths,
        "An earlier run or a folder of cases, whose defects are not new");
}

void Options::generators(std::vector<std::string> &Names) {
  list("--generator", "G,..", Names,
       "The families of cases (default: all that the toolchain supports)");
}

void Options::oracles(std::vector<std::string> &Names) {
  list("--oracles", "A,..", Names,
       "Also run these oracles, which need further compiles, on every case: "
       "assembly, repeat, link or all");
  App.get_options().back()->check(
      [](const std::string &Name) { return toString(checkOracleNames(Name)); });
}

void Options::kernel() {
  text("--kernel", "[IMAGE]", KernelImage,
       "Load programs into this Linux, in QEMU (default: the one of "
       "scripts/fetch-kernel)");
}

void Options::jobs(std::optional<uint64_t> &Count) {
  number("-j,--jobs", Count, "Compiles at a time (default: one for each core)");
  App.get_options().back()->check(CLI::Range(1U, MaxJobs).description(""));
}

unsigned jobsOf(std::optional<uint64_t> Asked) {
  return Asked.value_or(llvm::hardware_concurrency().compute_thread_count());
}

const std::vector<std::string> &Options::compilerFlags() {
  TakesFlags = true;
  App.footer("Flags after -- replace those of the file's RUN line.");
  return Trailing;
}

static int fail(const Twine &Message) {
  llvm::outs().flush();
  llvm::errs() << "bpfhunt: " << Message << noteOnLowLimits() << "\n";
  return BadUsage;
}

/// Left to themselves, these end the process with a signal, or with a finding's
/// exit code.
static void catchLackOfResources() {
  static const std::string Message =
      "bpfhunt: out of memory or threads" + noteOnLowLimits() + "\n";
  static auto Die = [] {
    [[maybe_unused]] ssize_t Written =
        write(STDERR_FILENO, Message.data(), Message.size());
    _exit(BadUsage);
  };
  std::set_new_handler([] { Die(); });
  llvm::install_bad_alloc_error_handler(
      [](void *, const char *, bool) { Die(); });
  static const std::terminate_handler Usual = std::set_terminate([] {
    try {
      if (std::current_exception())
        throw;
    } catch (const std::system_error &) {
      Die();
    } catch (...) {
      Usual();
    }
    Usual();
  });
  // A write that passes `ulimit -f` then fails like any other.
  std::signal(SIGXFSZ, [](int) {});
}

static int parseAndRun(ArrayRef<SubcommandEntry> Entries, int Count,
                       char **Words) {
  char **End = Words + Count;
  char **Dashes = std::find(Words, End, StringRef("--"));
  std::vector<std::string> Trailing(std::min(Dashes + 1, End), End);

  CLI::App App("Finds defects in LLVM's BPF backend.", "bpfhunt");
  App.set_version_flag("--version", "bpfhunt " BPFHUNT_VERSION);
  App.require_subcommand(0, 1);
  std::vector<std::unique_ptr<Subcommand>> Commands;
  std::deque<Options> Declared;
  for (const SubcommandEntry &Entry : Entries) {
    Declared.emplace_back(
        *App.add_subcommand(Entry.Name.str(), Entry.Summary.str()), Trailing);
    Commands.emplace_back(Entry.Create())->declare(Declared.back());
  }

  try {
    std::vector<std::string> Own = withKernelImage({Words + 1, Dashes});
    App.parse(std::vector(Own.rbegin(), Own.rend()));
  } catch (const CLI::Success &Request) {
    return App.exit(Request);
  } catch (const CLI::ParseError &Problem) {
    // A misspelt option matters more than the one that is then missing.
    std::vector<std::string> Unknown = App.remaining(/*recurse=*/true);
    std::string Command = App.get_subcommands().empty()
                              ? ""
                              : App.get_subcommands()[0]->get_name() + " ";
    return fail((Unknown.empty() ? Problem.what()
                                 : "unknown argument '" + Unknown[0] + "'") +
                "; see 'bpfhunt " + Command + "--help'");
  }

  for (size_t I = 0; I < Entries.size(); ++I) {
    if (!App.got_subcommand(Entries[I].Name.str()))
      continue;
    if (!Trailing.empty() && !Declared[I].takesFlags())
      return fail("'" + Entries[I].Name + "' takes no flags after --");
    if (StringRef Image = Declared[I].kernelImage(); !Image.empty())
      if (Error E = selectKernel(Image))
        return fail(toString(std::move(E)));
    if (Commands[I]->stopsInGoodOrder())
      catchInterrupts();
    Expected<int> Code = Commands[I]->run();
    return Code ? *Code : fail(toString(Code.takeError()));
  }
  return fail("a subcommand is needed; see 'bpfhunt --help'");
}

int dispatch(ArrayRef<SubcommandEntry> Entries, int Count, char **Words) {
  catchLackOfResources();
  int Code = parseAndRun(Entries, Count, Words);
  llvm::outs().flush();
  if (std::error_code Failure = llvm::outs().error())
    Code = fail("cannot write the output: " + Failure.message());
  llvm::outs().clear_error();
  llvm::errs().clear_error();
  return Code;
}

} // namespace bpfhunt
