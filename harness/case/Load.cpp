#include "harness/case/Load.h"

#include "harness/support/Files.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace bpfhunt {

std::optional<Language> languageOf(StringRef Path) {
  return llvm::StringSwitch<std::optional<Language>>(
             llvm::sys::path::extension(Path))
      .Cases({".c", ".i", ".h"}, Language::C)
      .Case(".ll", Language::IR)
      .Case(".mir", Language::MIR)
      .Default(std::nullopt);
}

Expected<Case> loadCase(StringRef Path, ArrayRef<std::string> Flags) {
  auto Refuse = [&](const Twine &Why) { return makeError(Path + ": " + Why); };
  if (uint64_t Size;
      !llvm::sys::fs::file_size(Path, Size) && Size > MaxCaseBytes)
    return Refuse("larger than the limit of " + Twine(MaxCaseBytes >> 20) +
                  " MiB");
  Expected<std::string> Content = readFile(Path);
  if (!Content)
    return Content.takeError();
  StringRef Text = *Content;
  if (Text.contains('\0'))
    return Refuse("a binary or UTF-16 file; a case is UTF-8 text");
  Text.consume_front("\xef\xbb\xbf");

  std::optional<Language> Lang = languageOf(Path);
  if (!Lang)
    return Refuse("the name of a case ends in .c, .ll or .mir");
  Expected<Case> C = parseCase(Text, *Lang);
  if (!C)
    return Refuse(toString(C.takeError()));
  C->Folder = llvm::sys::path::parent_path(absolutePath(Path));
  Command &Last = C->Pipeline.back();
  if (!Flags.empty())
    if (Error E = makeCommand(Last.Program, Flags).moveInto(Last))
      return Refuse(toString(std::move(E)));
  return C;
}

} // namespace bpfhunt
