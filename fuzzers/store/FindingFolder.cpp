#include "fuzzers/store/FindingFolder.h"

#include "fuzzers/store/FindingFiles.h"
#include "harness/support/Files.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <filesystem>

namespace bpfhunt {

namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

/// Ends the name of a draft that is complete, and so has to be moved in.
static constexpr StringRef ReadySuffix = ".ready";

static std::optional<std::string> contentOf(const Twine &Path) {
  return llvm::expectedToOptional(readFile(Path));
}

/// The first of \p Path, NAME.kept.EXT, NAME.kept2.EXT and so on for which \p
/// IsFree holds.
static std::string freeName(StringRef Path,
                            function_ref<bool(const std::string &)> IsFree) {
  std::string Name = Path.str();
  StringRef Extension = path::extension(Path);
  for (unsigned Number = 1; !IsFree(Name); ++Number)
    Name = formatv("{0}.kept{1}{2}", Path.drop_back(Extension.size()),
                   Number > 1 ? std::to_string(Number) : "", Extension);
  return Name;
}

static Error keepAside(const std::string &Path) {
  return moveFile(Path, freeName(Path, [](const std::string &Name) {
                    return !fs::exists(Name);
                  }));
}

Error FolderWriter::moveIn(StringRef Ready, StringRef Name) const {
  Expected<std::vector<std::string>> Files = listFolder(Ready);
  if (!Files)
    return Files.takeError();
  if (Error E = makeFolder(joinPath(Findings, Name)))
    return E;
  for (const std::string &File : *Files)
    if (Error E = moveFile(
            File, joinPath(joinPath(Findings, Name), path::filename(File))))
      return E;
  fs::remove(Ready);
  return Error::success();
}

Error FolderWriter::recover() const {
  if (auto Drafts = llvm::expectedToOptional(listFolder(Aside)))
    for (StringRef Draft : *Drafts)
      if (StringRef Name = path::filename(Draft);
          Name.consume_back(ReadySuffix))
        if (Error E = moveIn(Draft, Name))
          return E;
  fs::remove_directories(Aside);
  if (Error E = makeFolder(Aside))
    return E;
  return makeFolder(Findings);
}

Error FolderWriter::write(StringRef Name, const StoredFinding *Old,
                          const StoredFinding &New) const {
  std::string Draft = joinPath(Aside, Name), Target = joinPath(Findings, Name);
  std::map<std::string, std::string> Before, After = filesOf(New);
  if (Old)
    Before = filesOf(*Old);
  std::erase_if(After, [&](const auto &File) {
    auto Found = Before.find(File.first);
    bool IsSame = Found != Before.end() && Found->second == File.second;
    if (IsSame)
      Before.erase(Found);
    return IsSame;
  });
  if (Error E = makeFolder(Draft))
    return E;
  for (const auto &[File, Content] : After)
    if (Error E = createFile(joinPath(Draft, File), Content,
                             /*Executable=*/File == "repro.sh", IsDurable))
      return E;
  if (!fs::exists(Target) && !Old)
    return moveFile(Draft, Target);

  // What is about to be replaced or removed must be as we left it.
  auto IsOurs = [&](const std::string &File) {
    if (File == FindingFile)
      return Old && !llvm::errorToBool(readAnnotations(Target).takeError());
    std::optional<std::string> Content = contentOf(joinPath(Target, File));
    bool WasEdited = Old && Old->Edited.count(File);
    return Content &&
           (Content->empty() ||
            (Before.count(File) && Before[File] == *Content && !WasEdited));
  };
  for (const auto &[File, Content] : After)
    if (fs::exists(joinPath(Target, File)) && !IsOurs(File) &&
        contentOf(joinPath(Target, File)) != Content)
      if (Error E = keepAside(joinPath(Target, File)))
        return E;
  std::string Ready = Draft + ReadySuffix.str();
  if (Error E = moveFile(Draft, Ready))
    return E;
  if (Error E = moveIn(Ready, Name))
    return E;
  for (const auto &[File, Content] : Before)
    if (!After.count(File) && IsOurs(File))
      fs::remove(joinPath(Target, File));
  return Error::success();
}

std::vector<std::string> usersFilesIn(const Provenance &F) {
  std::vector<std::string> Files;
  std::error_code Code;
  for (fs::recursive_directory_iterator
           File(F.Folder, Code, /*follow_symlinks=*/false),
       End;
       !Code && File != End; File.increment(Code)) {
    StringRef Name =
        StringRef(File->path()).drop_front(F.Folder.size()).ltrim('/');
    if (File->type() != fs::file_type::directory_file &&
        !F.OurFiles.count(Name.str()))
      Files.push_back(Name.str());
  }
  return Files;
}

Error FolderWriter::copyUsersFiles(const Provenance &From,
                                   StringRef Name) const {
  std::string Target = joinPath(Findings, Name);
  if (From.Folder.empty() || fs::equivalent(From.Folder, Target))
    return Error::success();
  for (const std::string &File : usersFilesIn(From)) {
    std::string Source = joinPath(From.Folder, File);
    // A link is copied as a link: what it leads to may be no one's to copy.
    bool IsLink = fs::is_symlink_file(Source);
    if (!IsLink && !fs::is_regular_file(Source))
      continue;
    std::string Copy =
        freeName(joinPath(Target, File), [&](const std::string &Path) {
          return IsLink || !fs::exists(Path) ||
                 contentOf(Path) == contentOf(Source);
        });
    if (fs::exists(Copy) || fs::is_symlink_file(Copy))
      continue;
    std::error_code Code = fs::create_directories(path::parent_path(Copy));
    if (!Code)
      std::filesystem::copy(Source, Copy,
                            std::filesystem::copy_options::copy_symlinks, Code);
    if (Code)
      return makeError("cannot copy '" + Source + "' to '" + Copy +
                       "': " + Code.message());
  }
  return Error::success();
}

Error FolderWriter::remove(StringRef Name) const {
  Error Result = moveFile(joinPath(Findings, Name), joinPath(Aside, Name));
  fs::remove_directories(joinPath(Aside, Name));
  return Result;
}

} // namespace bpfhunt
