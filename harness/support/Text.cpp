#include "harness/support/Text.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/JSON.h"

namespace bpfhunt {

SmallVector<StringRef, 0> splitLines(StringRef Text) {
  SmallVector<StringRef, 0> Lines;
  while (!Text.empty()) {
    auto [Line, Rest] = Text.split('\n');
    Lines.push_back(Line.rtrim('\r'));
    Text = Rest;
  }
  return Lines;
}

StringRef between(StringRef Text, StringRef Open, StringRef Close) {
  return Text.split(Open).second.split(Close).first;
}

bool containsAny(StringRef Text, ArrayRef<StringRef> Parts) {
  return llvm::any_of(Parts,
                      [&](StringRef Part) { return Text.contains(Part); });
}

std::string oneLine(StringRef Text, size_t Length) {
  Text = Text.trim();
  std::string Line = Text.take_front(Length).str();
  for (char &C : Line)
    if (static_cast<unsigned char>(C) < ' ' || C == '\x7f')
      C = ' ';
  if (Text.size() > Length)
    Line += "...";
  return llvm::json::fixUTF8(Line);
}

std::string plural(uint64_t Count, StringRef Noun) {
  return (Twine(Count) + " " + Noun + (Count == 1 ? "" : "s")).str();
}

} // namespace bpfhunt
