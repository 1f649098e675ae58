#include "harness/toolchain/process/Stack.h"

#include "harness/support/Text.h"
#include "harness/toolchain/process/Symbols.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Path.h"

namespace bpfhunt {

std::string Frame::name() const {
  return Function.empty() ? formatv("{0}+{1:x}", Module, Offset).str()
                          : Function;
}

std::string bareFunctionName(StringRef Demangled) {
  std::string Name;
  unsigned Nesting = 0;
  for (StringRef Rest = Demangled.trim(); !Rest.empty();) {
    if (Rest.consume_front("(anonymous namespace)::") ||
        Rest.consume_front("[abi:cxx11]"))
      continue;
    if (!Nesting && Rest.starts_with("operator") &&
        (StringRef(Name).ends_with("::") ||
         (Name.empty() && Rest.starts_with("operator "))))
      return Name + (Rest.starts_with("operator()")
                         ? "operator()"
                         : Rest.split('(').first.str());
    char C = Rest.front();
    Rest = Rest.drop_front();
    if (C == '<')
      ++Nesting;
    else if (C == '>' && Nesting)
      --Nesting;
    else if (Nesting)
      continue;
    else if (C == '(')
      break;
    else if (C == ' ') // What came before was the return type.
      Name.clear();
    else
      Name += C;
  }
  return Name;
}

std::vector<Stack> readStacks(StringRef Record) {
  std::vector<Stack> Stacks;
  llvm::StringMap<Frame> Seen;
  for (StringRef Line : splitLines(Record)) {
    auto [Digits, Module] = Line.split(' ');
    uint64_t Offset;
    if (Line.empty())
      Stacks.emplace_back();
    if (Stacks.empty() || Digits.getAsInteger(16, Offset))
      continue;
    auto [Entry, New] = Seen.try_emplace(Line);
    if (New)
      Entry->second = {llvm::sys::path::filename(Module).str(), Offset,
                       nameFunction(Module, Offset)};
    Stacks.back().push_back(Entry->second);
  }
  std::erase_if(Stacks, [](const Stack &Frames) { return Frames.empty(); });
  return Stacks;
}

} // namespace bpfhunt
