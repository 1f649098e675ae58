#include "cli/KernelOption.h"

#include "harness/case/Case.h"
#include "harness/machines/kernel/Guest.h"

#include "llvm/Support/FileSystem.h"

namespace bpfhunt {

/// Any other word is taken for an image, so that a misspelt one is reported.
static bool isOptionOrInput(StringRef Word) {
  return Word.starts_with("-") || languageOf(Word) ||
         llvm::is_contained({".o", ".bc", ".json", ".sh"},
                            extensionOfPath(Word)) ||
         llvm::sys::fs::is_directory(Word);
}

std::vector<std::string> withKernelImage(std::vector<std::string> Words) {
  for (size_t I = 0; I < Words.size(); ++I)
    if (Words[I] == "--kernel" &&
        (I + 1 == Words.size() || isOptionOrInput(Words[I + 1])))
      Words[I] += "=" + defaultKernelImage();
  return Words;
}

} // namespace bpfhunt
