#include "harness/toolchain/Build.h"

#include "harness/support/Text.h"
#include "harness/toolchain/process/Process.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

#include <map>
#include <mutex>

namespace bpfhunt {

namespace fs = llvm::sys::fs;

namespace {
using Stamp = std::tuple<fs::UniqueID, uint64_t, llvm::sys::TimePoint<>>;

struct WatchedFile {
  Stamp Seen;
  uint64_t Hash = 0;
};
} // namespace

static std::mutex Lock;
static std::map<std::string, WatchedFile> Watched;

static Stamp stampOf(const Twine &Path) {
  fs::file_status Status;
  return fs::status(Path, Status)
             ? Stamp()
             : Stamp(Status.getUniqueID(), Status.getSize(),
                     Status.getLastModificationTime());
}

Expected<uint64_t> hashFile(const Twine &Path) {
  auto Buffer = llvm::MemoryBuffer::getFile(Path, /*IsText=*/false,
                                            /*RequiresNullTerminator=*/false);
  if (!Buffer)
    return makeError("cannot read '" + Path +
                     "': " + Buffer.getError().message());
  return llvm::xxh3_64bits((*Buffer)->getBuffer());
}

static bool isSystemLibrary(StringRef Path) {
  return (Path.starts_with("/lib") || Path.starts_with("/usr/lib")) &&
         !containsAny(llvm::sys::path::filename(Path), {"LLVM", "clang"});
}

Expected<std::set<std::string>> filesOfBuild(const Toolchain &T) {
  std::set<std::string> Programs{T.Clang, T.RealClang, T.program("llc"),
                                 T.program("opt")};
  Programs.erase("");
  std::set<std::string> Files = Programs;
  for (const std::string &Program : Programs) {
    // The dynamic linker then lists the libraries, and runs nothing.
    Expected<ProcessResult> Listed =
        runProcess({{Program, "--version"}, "", {"LD_TRACE_LOADED_OBJECTS=1"}});
    if (!Listed)
      return Listed.takeError();
    for (StringRef Line : splitLines(Listed->Stdout))
      if (StringRef Library = Line.split(" => ").second.rsplit(" (").first;
          fs::exists(Library) && !isSystemLibrary(Library))
        Files.insert(Library.str());
  }
  return Files;
}

Error identifyBuild(Toolchain &T) {
  Expected<std::set<std::string>> Files = filesOfBuild(T);
  if (!Files)
    return Files.takeError();
  std::lock_guard Guard(Lock);
  std::set<uint64_t> Hashes;
  for (const std::string &Path : *Files) {
    if (!Watched.count(Path)) {
      WatchedFile File{stampOf(Path)};
      if (Error E = hashFile(Path).moveInto(File.Hash))
        return E;
      Watched[Path] = File;
    }
    Hashes.insert(Watched[Path].Hash);
  }
  std::string All =
      formatv("{0}", llvm::make_range(Hashes.begin(), Hashes.end()));
  T.Build = formatv("{0:x-16}", llvm::xxh3_64bits(All));
  return Error::success();
}

Error requireUnchangedBuilds() {
  std::lock_guard Guard(Lock);
  for (auto &[Path, File] : Watched) {
    Stamp Now = stampOf(Path);
    if (Now == File.Seen)
      continue;
    if (llvm::expectedToOptional(hashFile(Path)) != File.Hash)
      return makeError("'" + Path +
                       "' was replaced while it was being tested; start again "
                       "in another folder, or test a copy of the build");
    File.Seen = Now;
  }
  return Error::success();
}

bool isSameBuild(const Toolchain &A, const Toolchain &B) {
  return A.Version == B.Version && A.Worker.empty() == B.Worker.empty() &&
         (A.Build == B.Build || A.Build.empty() || B.Build.empty());
}

std::string nameOfBuild(const Toolchain &T) {
  return T.Version + (T.Worker.empty() ? "" : ", built in") +
         (T.Build.empty() ? "" : ", build " + T.Build.substr(0, 8));
}

} // namespace bpfhunt
