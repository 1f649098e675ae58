// What the unit tests share.

#ifndef BPFHUNT_TEST_UNIT_TESTING_H
#define BPFHUNT_TEST_UNIT_TESTING_H

#include "harness/judge/Judge.h"
#include "harness/support/Files.h"

#include "gmock/gmock.h"
#include "gtest/gtest.h"

#include <cstdlib>
#include <map>

namespace bpfhunt {

/// The value, or the end of the test program with the error's message.
template <typename T> T must(Expected<T> Value) {
  return llvm::ExitOnError("test set-up failed: ")(std::move(Value));
}
inline void must(Error E) {
  llvm::ExitOnError("test set-up failed: ")(std::move(E));
}

/// The message of the error; empty on success.
template <typename T> std::string errorOf(Expected<T> Value) {
  return toString(Value.takeError());
}

/// A path in the project.
inline std::string sourcePath(const Twine &Name) {
  const char *Root = std::getenv("BPFHUNT_SOURCE_DIR");
  return joinPath(Root ? Root : ".", Name);
}

/// A path among the inputs that live outside the project. Empty if there are
/// none: the test then skips itself.
inline std::string sharedPath(const Twine &Name) {
  const char *Root = std::getenv("BPFHUNT_SHARED_DIR");
  return Root && *Root ? joinPath(Root, Name) : "";
}

/// A judge on a real compiler. scripts/test installs 14, 19 and 22.
inline Judge &judgeOn(unsigned Release) {
  static std::map<unsigned, std::unique_ptr<Judge>> Judges;
  std::unique_ptr<Judge> &J = Judges[Release];
  if (!J)
    J = must(Judge::create(must(findToolchain(std::to_string(Release)))));
  return *J;
}

inline Verdict verdictOn(unsigned Release, StringRef Text,
                         Language Lang = Language::C) {
  return must(judgeOn(Release).judge(must(parseCase(Text, Lang))));
}

/// The signatures that the oracles give \p Object, as the product of \p C.
inline std::vector<std::string> signaturesOf(Case C, std::string Object,
                                             const JudgeOptions &Options = {}) {
  C.Object = std::make_shared<const std::string>(std::move(Object));
  Artifacts Made(C, judgeOn(22).compiler());
  std::vector<std::string> All;
  for (const Finding &F : must(runOracles(Made, Options)).Findings)
    All.push_back(F.signature());
  return All;
}

} // namespace bpfhunt

#endif
