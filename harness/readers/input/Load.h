// Reads a user's file as cases. Whatever it was, the source of a case is UTF-8
// text whose lines end in LF.

#ifndef BPFHUNT_HARNESS_READERS_INPUT_LOAD_H
#define BPFHUNT_HARNESS_READERS_INPUT_LOAD_H

#include "harness/case/Case.h"
#include "harness/readers/input/FileContent.h"

namespace bpfhunt {

/// A file to be judged.
struct InputFile {
  std::string Path;
  /// How a build system compiles it, if that is where it comes from.
  std::vector<std::vector<Command>> Pipelines;
  /// Why it cannot be judged, if that is known already.
  std::string Trouble;
};

struct Loaded {
  /// One for each way in which the file says to compile it. Never empty.
  std::vector<Case> Cases;
  /// Whether neither the file nor the user gave any flags.
  bool HasDefaultFlags = false;
  /// The signature that a finding's folder records.
  std::string Signature;
  /// For each RUN line that compiles something and cannot be followed, why.
  std::vector<std::string> Unfollowed;
};

/// \p File is a source file, bitcode, an object, either file of the pair that a
/// crashing clang writes, or a finding's folder. \p Flags, if given, replace
/// those of the last stage of the first RUN line, or all of it if they start
/// with a tool's name or hold a pipe. They are added to a build system's. \p
/// Reader disassembles bitcode; null means the default toolchain. Every error
/// names the file.
Expected<Loaded> loadCases(const InputFile &File,
                           ArrayRef<std::string> Flags = {},
                           const Toolchain *Reader = nullptr);

/// The language of the case in a finding's folder. Users put other forms of the
/// reduced case beside it, so the original tells.
Language languageOfFinding(StringRef Folder);

/// The bytes of a BPF object, for Case::Object.
Expected<std::shared_ptr<const std::string>> loadObject(StringRef Path);

/// For a compilation database, its BPF entries. For a folder that is no
/// finding's, the cases, BPF objects and findings below it, sorted, without
/// headers and hidden files. It is an error if there is none. Otherwise \p Path
/// itself.
Expected<std::vector<InputFile>> listInputs(StringRef Path);

/// A command only says which tool of the toolchain to run. If that of \p C or
/// \p Flags names another release than \p Release, a line that says so.
std::string remarkOnRelease(const Case &C, ArrayRef<std::string> Flags,
                            unsigned Release);

/// The first of loadCases().
Expected<Case> loadCase(StringRef Path, ArrayRef<std::string> Flags = {});

} // namespace bpfhunt

#endif
