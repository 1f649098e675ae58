// A case: one text file of C, LLVM IR, machine IR or assembly, with directives
// in its comments that say how to compile it and what its functions return.

#ifndef BPFHUNT_HARNESS_CASE_CASE_H
#define BPFHUNT_HARNESS_CASE_CASE_H

#include "harness/case/Call.h"
#include "harness/case/CompileOptions.h"

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace bpfhunt {

/// C++ is C with `-x c++` among the flags.
enum class Language { C, IR, MIR, Assembly };
constexpr Language AllLanguages[] = {Language::C, Language::IR, Language::MIR,
                                     Language::Assembly};

/// Whether the language is past the optimizer and instruction selection.
inline bool isMachineLevel(Language Lang) { return Lang >= Language::MIR; }

/// ".c", ".ll", ".mir" or ".s".
StringRef extensionOf(Language Lang);

/// The language that the name of \p Path implies, if any.
std::optional<Language> languageOf(StringRef Path);
bool isCxx(StringRef Path);
/// Gives \p Clang the `-x` that the name of \p Path implies, unless it has one.
void addLanguageFlag(Command &Clang, StringRef Path);
/// Trackers take an attachment only with ".txt" or ".gz" added, so those are
/// left out.
StringRef extensionOfPath(StringRef Path);

/// What starts a line comment.
StringRef commentOf(Language Lang);

struct Case {
  Language Lang = Language::C;
  /// What the compiler reads. Directives may remain in it as comments, so that
  /// line numbers are the user's; only the fields below have any effect.
  std::string Source;
  /// The RUN line. Each stage reads what the one before it wrote. Never empty.
  std::vector<Command> Pipeline;
  std::vector<Call> Calls;
  /// The flags of the RELOCATE line. Added to the first stage, they compile the
  /// same source with the types of the system that the object is moved to.
  std::vector<std::string> Relocate;
  /// The folder of the file that the case came from, for `#include "..."`.
  std::string Folder;
  /// That file as the user named it, for `__FILE__`.
  std::string FileName;

  /// The other parts of a split-file test, by their paths in the scratch
  /// folder.
  std::map<std::string, std::string> Companions;
  /// The INPUT lines, each of which gives a function and a world to run it in.
  std::vector<std::string> Inputs;
  /// The optional oracles that the ORACLES line asks for.
  std::vector<std::string> Oracles;
  /// Whether a LOAD line says that the source is safe, and so has to load.
  bool MustLoad = false;
  /// An object from elsewhere, which is judged in place of what the pipeline
  /// makes. The source may then be empty.
  std::shared_ptr<const std::string> Object;

  /// Whether there is no IR to tell what the object should hold.
  bool lacksIr() const {
    return Lang == Language::Assembly || (Object && Source.empty());
  }
  bool asksFor(StringRef Oracle) const;
  /// Adds those of \p Names that it does not ask for yet.
  void askFor(ArrayRef<std::string> Names);
  CompileOptions options() const { return CompileOptions(Pipeline); }
  Case withSource(std::string Text) const {
    return {Lang,     std::move(Text), Pipeline, Calls,   Relocate, Folder,
            FileName, Companions,      Inputs,   Oracles, MustLoad};
  }

  /// The case with the INPUT line \p Input in the place of its others and of
  /// its CALL lines. If that is empty, the case as it is.
  Case replaying(StringRef Input) const;

  /// The case as a file: its directives, then body().
  std::string text() const;
  /// The case with text() as its source, so that lines are numbered as they
  /// will be in a file.
  Case asSaved() const { return withSource(text()); }
  /// Source without directive lines.
  std::string body() const;
};

/// Reads the directives of \p Text. An error names the line at fault.
Expected<Case> parseCase(StringRef Text, Language Lang);

struct ParsedCases {
  std::vector<Case> Cases;
  /// For each RUN line that compiles something and cannot be followed, why.
  std::vector<std::string> Unfollowed;
};

/// Like parseCase(), but with one case for each pipeline that the RUN lines
/// make. Without RUN lines, or if \p Instead is given, there is one case.
Expected<ParsedCases> parseCases(StringRef Text, Language Lang,
                                 ArrayRef<Command> Instead = {});

bool hasRunLine(StringRef Text, Language Lang);

} // namespace bpfhunt

#endif
