#include "harness/toolchain/process/Confinement.h"

#include "llvm/Object/ObjectFile.h"
#include "llvm/Support/FileSystem.h"

#include <fcntl.h>
#include <linux/landlock.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace bpfhunt {

// Debian's headers know the first two versions of the interface only.
static constexpr uint64_t Refer = 1 << 13, Truncate = 1 << 14,
                          BindAndConnect = 3;
static constexpr uint64_t FirstRights = Refer - 1;
static constexpr uint64_t Reading =
    LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_READ_DIR;

static long version() {
  return syscall(SYS_landlock_create_ruleset, nullptr, 0,
                 LANDLOCK_CREATE_RULESET_VERSION);
}

bool canConfine() {
  static const bool Can = [] {
    if (version() >= 1)
      return true;
    llvm::errs() << "bpfhunt: warning: this kernel has no Landlock, so "
                    "compilers are not confined; "
                    "only flags that are known to be harmless are allowed\n";
    return false;
  }();
  return Can;
}

static std::string dynamicLinkerOf(StringRef Program) {
  auto File = llvm::expectedToOptional(
      llvm::object::ObjectFile::createObjectFile(Program));
  if (File)
    for (llvm::object::SectionRef Section : File->getBinary()->sections())
      if (llvm::expectedToOptional(Section.getName()) == ".interp")
        return llvm::expectedToOptional(Section.getContents())
            .value_or("")
            .split('\0')
            .first.str();
  return "";
}

static bool allow(const Descriptor &Ruleset, const std::string &Path,
                  uint64_t Rights) {
  Descriptor File(open(Path.c_str(), O_PATH | O_CLOEXEC));
  if (File.get() < 0)
    return errno == ENOENT;
  landlock_path_beneath_attr Rule{Rights, File.get()};
  return !syscall(SYS_landlock_add_rule, Ruleset.get(),
                  LANDLOCK_RULE_PATH_BENEATH, &Rule, 0);
}

Expected<Descriptor> createRuleset(ArrayRef<std::string> Writable,
                                   ArrayRef<std::string> Programs) {
  long Version = version();
  struct {
    uint64_t Files, Network;
  } Handled{(FirstRights & ~Reading) | (Version >= 2 ? Refer : 0) |
                (Version >= 3 ? Truncate : 0),
            Version >= 4 ? BindAndConnect : 0};
  Descriptor Ruleset(static_cast<int>(
      syscall(SYS_landlock_create_ruleset, &Handled, sizeof Handled, 0)));
  bool Done = Ruleset.get() >= 0;
  for (const std::string &Path : Writable) {
    // A link in the folder would let the compiler make bpfhunt write elsewhere.
    uint64_t Rights = llvm::sys::fs::is_directory(Path)
                          ? ~uint64_t(LANDLOCK_ACCESS_FS_EXECUTE |
                                      LANDLOCK_ACCESS_FS_MAKE_SYM)
                          : LANDLOCK_ACCESS_FS_WRITE_FILE | Truncate;
    Done = Done && allow(Ruleset, Path, Handled.Files & Rights);
  }
  for (const std::string &Program : Programs)
    for (const std::string &Path : {Program, dynamicLinkerOf(Program)})
      Done = Done && allow(Ruleset, Path, LANDLOCK_ACCESS_FS_EXECUTE);
  if (!Done)
    return makeError("cannot confine the compiler: " +
                     llvm::errnoAsErrorCode().message());
  return Ruleset;
}

bool confineSelf(int Ruleset) {
  return !prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) &&
         !syscall(SYS_landlock_restrict_self, Ruleset, 0);
}

} // namespace bpfhunt
