#include "harness/toolchain/Toolchain.h"

#include "harness/case/Command.h"
#include "harness/support/Files.h"
#include "harness/support/Text.h"
#include "harness/toolchain/process/Process.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

#include <map>

namespace bpfhunt {

namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

static StringRef environment(const char *Name) { return std::getenv(Name); }

/// Where scripts/toolchains puts the releases that Debian lacks.
static std::string toolchainHome() {
  StringRef Data = environment("XDG_DATA_HOME");
  return joinPath(Data.empty() ? joinPath(environment("HOME"), ".local/share")
                               : Data.str(),
                  "bpfhunt/toolchains");
}

static std::string realPath(const Twine &Path) {
  llvm::SmallString<128> Real;
  return fs::real_path(Path, Real) ? Path.str() : Real.str().str();
}

static bool isScript(const Twine &Path) {
  llvm::file_magic Magic;
  return !llvm::identify_magic(Path, Magic) &&
         Magic == llvm::file_magic::unknown;
}

std::string Toolchain::program(StringRef Name) const {
  if (Name == "clang")
    return Clang;
  // Wrapper scripts come in sets. Any other program is taken from beside the
  // real clang only: /usr/bin/llc may be of any release.
  if (HasScriptsBeside)
    if (std::string Wrapper =
            joinPath(path::parent_path(realPath(Clang)), Name);
        fs::can_execute(Wrapper) && isScript(Wrapper))
      return Wrapper;
  StringRef Folder = path::parent_path(RealClang);
  for (std::string Candidate :
       {joinPath(Folder, Name + "-" + Twine(Release)), joinPath(Folder, Name)})
    if (fs::can_execute(Candidate))
      return Candidate;
  return "";
}

/// A driver names its own file in the command that it would run.
static Error lookBehindWrapper(Toolchain &T) {
  Expected<ProcessResult> Plan = runProcess(
      {{T.Clang, "-###", "--target=bpfel", "-E", "-xc", "/dev/null"}});
  if (!Plan)
    return Plan.takeError();
  for (StringRef Line : splitLines(Plan->Stderr))
    if (Line.starts_with(" \""))
      T.RealClang = realPath(splitWords(Line).front());
  if (std::string Llc = joinPath(path::parent_path(realPath(T.Clang)), "llc");
      T.IsScript && isScript(Llc))
    if (auto Said = llvm::expectedToOptional(runProcess({{Llc, "--version"}})))
      T.HasScriptsBeside = between(Said->Stdout, "LLVM version ", ".") ==
                           std::to_string(T.Release);
  // A program such as ccache only stands in the way.
  if (!T.IsScript && T.RealClang != realPath(T.Clang))
    T.Clang = T.RealClang;
  return Error::success();
}

static Expected<Toolchain> describe(const Twine &Clang) {
  Toolchain T{absolutePath(Clang)};
  Expected<ProcessResult> Result = runProcess({{T.Clang, "--version"}});
  if (!Result)
    return Result.takeError();
  for (StringRef Line : splitLines(Result->Stdout))
    if (T.Version.empty() &&
        llvm::to_integer(between(Line, "clang version ", "."), T.Release))
      T.Version = oneLine(Line);
  if (T.Version.empty())
    return makeError("'" + T.Clang + "' is not a clang: --version names none");
  T.RealClang = realPath(T.Clang);
  T.IsScript = isScript(T.Clang);
  if (T.IsScript || !path::filename(T.RealClang).starts_with("clang"))
    if (Error E = lookBehindWrapper(T))
      return E;
  return T;
}

/// Programs named clang-N on PATH, by N.
static std::map<unsigned, std::string> numberedOnPath() {
  // Far cheaper than listing every folder of PATH.
  constexpr unsigned FirstRelease = 7, LastRelease = 60;
  std::map<unsigned, std::string> Found;
  for (unsigned Release = FirstRelease; Release <= LastRelease; ++Release)
    if (auto Path =
            llvm::sys::findProgramByName("clang-" + std::to_string(Release)))
      Found[Release] = *Path;
  return Found;
}

static std::optional<Toolchain> plainOnPath() {
  auto Path = llvm::sys::findProgramByName("clang");
  return Path ? llvm::expectedToOptional(describe(*Path)) : std::nullopt;
}

static Expected<Toolchain> findNewest() {
  std::map<unsigned, std::string> Numbered = numberedOnPath();
  std::optional<Toolchain> Plain = plainOnPath();
  if (Plain && (Numbered.empty() || Plain->Release >= Numbered.rbegin()->first))
    return *Plain;
  if (Numbered.empty())
    return makeError(
        "there is no clang on PATH; install one, or name one with --toolchain");
  return describe(Numbered.rbegin()->second);
}

static Expected<Toolchain> findRelease(unsigned Release) {
  std::string Number = std::to_string(Release);
  if (auto Path = llvm::sys::findProgramByName("clang-" + Number))
    return describe(*Path);
  std::string Installed = joinPath(toolchainHome(), Number + "/bin/clang");
  if (fs::can_execute(Installed))
    return describe(Installed);
  if (std::optional<Toolchain> T = plainOnPath(); T && T->Release == Release)
    return *T;
  return makeError("LLVM " + Number +
                   " is not installed; 'scripts/toolchains " + Number +
                   "' installs it");
}

static Expected<Toolchain> findBuiltin() {
#ifdef BPFHUNT_BUILTIN_CLANG
  Expected<Toolchain> T = describe(BPFHUNT_BUILTIN_CLANG);
  if (!T)
    return T;
  // The stock compiler confirms what the worker finds, and lends it headers.
  if (!StringRef(T->Version).contains("version " LLVM_VERSION_STRING))
    return makeError("'builtin' is LLVM " LLVM_VERSION_STRING ", but '" +
                     T->Clang + "' is now " + T->Version +
                     "; build bpfhunt again");
  T->Worker = resourcePath("worker");
  if (!fs::can_execute(T->Worker))
    return makeError("'" + T->Worker +
                     "' is missing; build or install bpfhunt again");
  return T;
#else
  return makeError("this bpfhunt was built without 'builtin', which needs "
                   "clang's static libraries; run scripts/setup and build "
                   "again, or name another toolchain");
#endif
}

Expected<Toolchain> findToolchain(StringRef Name) {
  if (Name.empty())
    return findNewest();
  if (Name == "builtin")
    return findBuiltin();
  if (unsigned Release; !Name.getAsInteger(10, Release))
    return findRelease(Release);
  if (fs::is_directory(Name)) {
    for (StringRef Inside : {"bin/clang", "clang"})
      if (fs::can_execute(joinPath(Name, Inside)))
        return describe(joinPath(Name, Inside));
    return makeError("the folder '" + Name + "' holds no bin/clang");
  }
  if (fs::exists(Name))
    return describe(Name);
  if (auto Path = llvm::sys::findProgramByName(Name); Path && fs::exists(*Path))
    return describe(*Path);
  return makeError("there is no toolchain '" + Name +
                   "'; give a release number, an LLVM folder, the path of a "
                   "clang or 'builtin'");
}

std::vector<Toolchain> installedToolchains() {
  std::vector<std::string> Programs;
  for (const auto &[Release, Path] : numberedOnPath())
    Programs.push_back(Path);
  if (auto Folders = llvm::expectedToOptional(listFolder(toolchainHome())))
    for (const std::string &Folder : *Folders)
      Programs.push_back(joinPath(Folder, "bin/clang"));
  if (auto Path = llvm::sys::findProgramByName("clang"))
    Programs.push_back(*Path);

  std::map<unsigned, Toolchain> ByRelease;
  for (const std::string &Program : Programs)
    if (std::optional<Toolchain> T =
            llvm::expectedToOptional(describe(Program)))
      ByRelease.emplace(T->Release, *T);
  std::vector<Toolchain> All;
  llvm::append_range(All, llvm::make_second_range(ByRelease));
  return All;
}

} // namespace bpfhunt
