#include "harness/readers/input/FileContent.h"

#include "harness/case/Case.h"
#include "harness/support/Files.h"
#include "harness/support/Text.h"
#include "harness/toolchain/Toolchain.h"
#include "harness/toolchain/process/Process.h"

#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/FileSystem.h"

#include <zlib.h>

namespace bpfhunt {

namespace fs = llvm::sys::fs;

std::string decodeText(StringRef Bytes) {
  std::string Narrow, Text;
  ArrayRef<char> Raw(Bytes.data(), Bytes.size());
  if (llvm::hasUTF16ByteOrderMark(Raw) &&
      llvm::convertUTF16ToUTF8String(Raw, Narrow))
    Bytes = Narrow;
  Bytes.consume_front("\xef\xbb\xbf");
  Text.reserve(Bytes.size());
  for (size_t I = 0; I < Bytes.size(); ++I)
    if (Bytes[I] != '\r')
      Text += Bytes[I];
    else if (!Bytes.substr(I + 1).starts_with("\n"))
      Text += '\n';
  return Text;
}

/// The toolchain under test does it, so that the text is in its dialect.
static Expected<std::string> disassemble(StringRef Bitcode,
                                         const Toolchain *Reader) {
  Expected<Toolchain> T = Reader ? *Reader : findToolchain("");
  if (!T)
    return T.takeError();
  std::vector<std::string> Words{T->program("llvm-dis")};
  if (Words[0].empty())
    Words = {T->Clang, "-cc1",       "-triple",
             "bpfel",  "-emit-llvm", "-disable-llvm-passes",
             "-x",     "ir"};
  Expected<std::unique_ptr<ScratchFolder>> Scratch = ScratchFolder::create();
  if (!Scratch)
    return Scratch.takeError();
  if (Error E = writeFile((*Scratch)->file("case.bc"), Bitcode))
    return E;
  llvm::append_values(Words, (*Scratch)->file("case.bc"), "-o", "-");
  Expected<ProcessResult> Result = runProcess({Words});
  if (!Result)
    return Result.takeError();
  if (!Result->succeeded())
    return makeError(
        formatv("LLVM {0} cannot read this bitcode ({1}); name the release "
                "that wrote it with --toolchain",
                T->Release, oneLine(between(Result->Stderr, "error: ", "\n"))));
  StringRef Text = Result->Stdout;
  return (Text.starts_with("; ModuleID") ? Text.split('\n').second : Text)
      .str();
}

Expected<std::string> readBytes(StringRef Path) {
  if (fs::exists(Path) && !fs::is_regular_file(Path))
    return makeError(Path + ": not a regular file");
  // It reads a file that is not compressed as it is.
  std::unique_ptr<gzFile_s, int (*)(gzFile)> File(
      gzopen(Path.str().c_str(), "rbe"), gzclose);
  if (!File)
    return makeError("cannot read '" + Path +
                     "': " + llvm::errnoAsErrorCode().message());
  std::string Bytes;
  char Block[1 << 16];
  for (int Size; Bytes.size() <= MaxCaseBytes &&
                 (Size = gzread(File.get(), Block, sizeof Block)) > 0;)
    Bytes.append(Block, Size);
  int Code;
  if (StringRef Why = gzerror(File.get(), &Code); Code != Z_OK)
    return makeError(Why);
  if (Bytes.size() > MaxCaseBytes)
    return makeError(Path + ": larger than the limit of " +
                     Twine(MaxCaseBytes >> 20) + " MiB");
  return Bytes;
}

Expected<std::string> readText(StringRef Path, const Toolchain *Reader) {
  auto Refuse = [&](const Twine &Why) { return makeError(Path + ": " + Why); };
  Expected<std::string> Bytes = readBytes(Path);
  if (!Bytes)
    return Bytes.takeError();
  if (llvm::identify_magic(*Bytes) == llvm::file_magic::bitcode) {
    if (languageOf(Path) != Language::IR)
      return Refuse("this is bitcode; its name should end in .bc");
    Expected<std::string> Text = disassemble(*Bytes, Reader);
    return Text ? std::move(Text) : Refuse(toString(Text.takeError()));
  }
  std::string Text = decodeText(*Bytes);
  if (Text.find('\0') != std::string::npos)
    return Refuse("a binary file, or UTF-16 with no byte-order mark; a case "
                  "is text, bitcode or a .o file");
  return Text;
}

} // namespace bpfhunt
