#include "harness/machines/world/Input.h"

#include "llvm/ADT/StringExtras.h"

namespace bpfhunt::world {

void Input::assign(Assignment New) {
  std::erase_if(Assignments, [&](const Assignment &Old) {
    return Old.Place == New.Place && Old.Bytes <= New.Bytes;
  });
  New.Value &= llvm::maskTrailingOnes<uint64_t>(New.Bytes * 8);
  Assignments.push_back(New);
}

std::string Input::print(const Places &Names) const {
  std::string Text = formatv("{0} seed={1}", llvm::join(Functions, ","), Seed);
  for (const Assignment &A : Assignments) {
    Text += " " + Names.nameOf(A.Place);
    if (!Names.isRoot(A.Place) || A.Bytes != 8)
      Text += ":" + std::to_string(A.Bytes);
    Text += formatv("={0:x}", A.Value);
  }
  return Text;
}

static std::optional<uint64_t> parseNumber(StringRef Text) {
  bool IsNegative = Text.consume_front("-");
  uint64_t Number;
  if (!llvm::to_integer(Text, Number))
    return std::nullopt;
  return IsNegative ? -Number : Number;
}

Expected<Input> Input::parse(StringRef Text, Places &Names) {
  SmallVector<StringRef> Words;
  llvm::SplitString(Text, Words);
  if (Words.empty() || Words.front().contains('='))
    return makeError("it must start with the name of a function");
  Input In;
  for (StringRef Function : llvm::split(Words.front(), ','))
    In.Functions.push_back(Function.str());
  for (StringRef Word : llvm::drop_begin(Words)) {
    auto [Target, Number] = Word.split('=');
    auto [Name, Size] = Target.split(':');
    std::optional<uint64_t> Value = parseNumber(Number),
                            Bytes = Size.empty() ? 8 : parseNumber(Size),
                            Place = Names.parse(Name);
    if (!Value || !Place || !Bytes || *Bytes < 1 || *Bytes > 8)
      return makeError("'" + Word +
                       "' is not of the form arg1=7 or arg1[16]:4=7, with a "
                       "size of 1 to 8 bytes");
    if (Target == "seed")
      In.Seed = *Value;
    else
      In.assign({*Place, uint8_t(*Bytes), *Value});
  }
  return In;
}

} // namespace bpfhunt::world
