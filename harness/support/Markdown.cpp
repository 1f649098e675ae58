#include "harness/support/Markdown.h"
#include "harness/support/Json.h"
#include "harness/support/Text.h"

namespace bpfhunt {

std::string markdownText(StringRef Text) {
  std::string Out;
  for (char C : oneLine(Text, 1000)) {
    if (StringRef("\\`*_[]<>|&#~$!").contains(C))
      Out += '\\';
    Out += C;
  }
  return Out;
}

std::string markdownBlock(StringRef Text, StringRef Language) {
  std::string Fence = "```";
  while (Text.contains(Fence))
    Fence += Fence;
  return Fence + Language.str() + "\n" + jsonText(Text.rtrim('\n')) + "\n" +
         Fence + "\n";
}

} // namespace bpfhunt
