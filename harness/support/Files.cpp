#include "harness/support/Files.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

#include <fcntl.h>
#include <mutex>
#include <sys/file.h>
#include <unistd.h>

namespace bpfhunt {

namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

static Error fileError(const Twine &Action, const Twine &Path,
                       std::error_code Code) {
  return makeError("cannot " + Action + " '" + Path + "': " + Code.message());
}

std::string joinPath(const Twine &Folder, const Twine &Name) {
  llvm::SmallString<128> Path;
  path::append(Path, Folder, Name);
  return std::string(Path);
}

std::string absolutePath(const Twine &Path) {
  llvm::SmallString<128> Absolute;
  Path.toVector(Absolute);
  fs::make_absolute(Absolute);
  path::remove_dots(Absolute);
  return std::string(Absolute);
}

Expected<std::string> readFile(const Twine &Path) {
  auto Buffer = llvm::MemoryBuffer::getFile(Path, /*IsText=*/false,
                                            /*RequiresNullTerminator=*/false,
                                            /*IsVolatile=*/true);
  if (!Buffer)
    return fileError("read", Path, Buffer.getError());
  return (*Buffer)->getBuffer().str();
}

static std::error_code writeAndClose(int Fd, StringRef Content, bool Durable) {
  llvm::raw_fd_ostream Out(Fd, /*shouldClose=*/true, /*unbuffered=*/true);
  Out << Content;
  std::error_code Code =
      Durable && fdatasync(Fd) ? llvm::errnoAsErrorCode() : std::error_code();
  Out.close();
  if (Out.has_error())
    Code = Out.error();
  Out.clear_error();
  return Code;
}

Error writeFile(const Twine &Path, StringRef Content) {
  // ext4 writes a file out at once if it was truncated and written again.
  fs::remove(Path);
  return createFile(Path, Content, /*Executable=*/false, /*Durable=*/false);
}

Error createFile(const Twine &Path, StringRef Content, bool Executable,
                 bool Durable) {
  int Fd;
  std::error_code Code = fs::openFileForWrite(
      Path, Fd, fs::CD_CreateAlways, fs::OF_None, Executable ? 0777 : 0666);
  if (!Code)
    Code = writeAndClose(Fd, Content, Durable);
  return Code ? fileError("write", Path, Code) : Error::success();
}

Error moveFile(const Twine &From, const Twine &To) {
  std::error_code Code = fs::rename(From, To);
  return Code ? fileError("move '" + From + "' to", To, Code)
              : Error::success();
}

Error replaceFile(const Twine &Path, StringRef Content, bool Executable) {
  int Fd;
  llvm::SmallString<128> Temporary;
  // The model of a unique name may not hold the folder, where '%' is text.
  std::error_code Code;
  do {
    Temporary.clear();
    fs::createUniquePath("%%%%%%%%", Temporary, /*MakeAbsolute=*/false);
    Temporary = (Path + "." + Temporary + UnfinishedSuffix).str();
    Code = fs::openFileForWrite(Temporary, Fd, fs::CD_CreateNew, fs::OF_None,
                                Executable ? 0777 : 0666);
  } while (Code == std::errc::file_exists);
  if (Code)
    return fileError("write", Path, Code);
  Code = writeAndClose(Fd, Content, /*Durable=*/true);
  if (!Code)
    Code = fs::rename(Temporary, Path);
  if (!Code)
    return Error::success();
  fs::remove(Temporary);
  return fileError("write", Path, Code);
}

Error makeFolder(const Twine &Path) {
  std::error_code Code =
      fs::create_directories(Path, /*IgnoreExisting=*/true, fs::all_all);
  if (!Code && !fs::is_directory(Path))
    Code = std::make_error_code(std::errc::not_a_directory);
  return Code ? fileError("create the folder", Path, Code) : Error::success();
}

Expected<std::vector<std::string>> listFolder(const Twine &Folder) {
  std::vector<std::string> Paths;
  std::error_code Code;
  for (fs::directory_iterator Entry(Folder, Code), End; !Code && Entry != End;
       Entry.increment(Code))
    Paths.push_back(Entry->path());
  if (Code)
    return fileError("list", Folder, Code);
  llvm::sort(Paths);
  return Paths;
}

std::string programPath() {
  // The system forgets the path once the program is built or installed anew.
  static const std::string Path = fs::getMainExecutable("bpfhunt", nullptr);
  return Path;
}

std::string resourcePath(StringRef Name) {
  std::string Program = programPath();
  return joinPath(path::parent_path(path::parent_path(Program)),
                  "lib/bpfhunt/" + Name);
}

static constexpr StringRef ScratchPrefix = "bpfhunt-scratch-";

/// A descriptor that holds the folder's lock, or -1 if another one does.
static int lockFolder(const std::string &Path) {
  int Fd = open(Path.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
  if (Fd >= 0 && flock(Fd, LOCK_EX | LOCK_NB) && errno == EWOULDBLOCK) {
    close(Fd);
    return -1;
  }
  return Fd;
}

static void removeAbandoned(StringRef Root) {
  // A folder is unlocked for a moment after it is made.
  auto Settled = std::chrono::system_clock::now() - std::chrono::seconds(60);
  std::error_code Code;
  for (fs::directory_iterator Entry(Root, Code), End; !Code && Entry != End;
       Entry.increment(Code)) {
    fs::file_status Status;
    if (!path::filename(Entry->path()).starts_with(ScratchPrefix) ||
        fs::status(Entry->path(), Status) || Status.getUser() != getuid() ||
        Status.getLastModificationTime() > Settled)
      continue;
    if (int Lock = lockFolder(Entry->path()); Lock >= 0) {
      fs::remove_directories(Entry->path());
      close(Lock);
    }
  }
}

Expected<std::unique_ptr<ScratchFolder>> ScratchFolder::create() {
  llvm::SmallString<128> Root;
  path::system_temp_directory(/*erasedOnReboot=*/true, Root);
  static std::once_flag Swept;
  std::call_once(Swept, removeAbandoned, Root);

  std::string Path = absolutePath(joinPath(Root, ScratchPrefix + "XXXXXX"));
  if (!mkdtemp(Path.data()))
    return fileError("create a scratch folder in", Root,
                     llvm::errnoAsErrorCode());
  return std::unique_ptr<ScratchFolder>(
      new ScratchFolder(Path, lockFolder(Path)));
}

ScratchFolder::~ScratchFolder() {
  fs::remove_directories(Path);
  close(Lock);
}

} // namespace bpfhunt
