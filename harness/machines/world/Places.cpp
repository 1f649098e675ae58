#include "harness/machines/world/Places.h"

#include "harness/machines/interpreter/Image.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

namespace bpfhunt::world {

static constexpr std::pair<StringRef, uint64_t> FixedWindows[] = {
    {"packet", 0}, {"arena", UserArena}};

/// Far from null, and below the windows of both interpreters.
static uint64_t windowFor(uint64_t Hash) {
  return 0x10000000 + Hash % 0x40000000;
}

std::string escapeName(StringRef Name) {
  std::string Plain;
  for (char C : Name)
    if (llvm::isAlnum(C) || StringRef("_.$").contains(C))
      Plain += C;
    else
      Plain += "%" + llvm::toHex(StringRef(&C, 1));
  return Plain;
}

uint64_t Places::root(const Twine &Name) {
  llvm::SmallString<64> Buffer;
  StringRef Text = Name.toStringRef(Buffer);
  uint64_t Number = windowFor(llvm::xxh3_64bits(Text));
  if (auto [Found, IsNew] = Windows.try_emplace(Number); IsNew)
    Found->second.Name = Text;
  return Number << 32;
}

bool Places::isRoot(uint64_t Place) const {
  auto Found = Windows.find(Place >> 32);
  return !uint32_t(Place) && Found != Windows.end() &&
         !Found->second.Name.empty();
}

uint64_t Places::pointee(uint64_t Place) {
  if (!uint32_t(Place) && isRoot(Place))
    return Place | Origin;
  uint64_t Number = windowFor(mix(Place, 0));
  Windows.try_emplace(Number, Window{"", Place});
  return Number << 32 | Origin;
}

std::string Places::nameOf(uint64_t Place) const {
  std::string Offsets;
  for (size_t Depth = 0; !isRoot(Place); ++Depth) {
    Offsets.insert(0, formatv("[{0}]", int64_t(uint32_t(Place) - Origin)));
    for (auto [Name, Number] : FixedWindows)
      if (Place >> 32 == Number)
        return Name.str() + Offsets;
    auto Found = Windows.find(Place >> 32);
    if (Found == Windows.end() || Depth > Windows.size())
      return formatv("{0:x}{1}", (Place >> 32 << 32) + Origin, Offsets);
    Place =
        Found->second.Name.empty() ? Found->second.Pointer : Place >> 32 << 32;
  }
  return Windows.at(Place >> 32).Name + Offsets;
}

std::optional<uint64_t> Places::parse(StringRef Name) {
  StringRef First = Name.take_until([](char C) { return C == '['; });
  Name = Name.drop_front(First.size());
  std::optional<uint64_t> Base, Place;
  for (auto [Fixed, Number] : FixedWindows)
    if (First == Fixed)
      Base = Number << 32 | Origin;
  if (First.starts_with("0x") && !llvm::to_integer(First, Base.emplace()))
    return std::nullopt;
  if (!Base && !First.empty())
    Place = root(First);
  for (int64_t Offset; (Base || Place) && Name.consume_front("[");) {
    if (Name.consumeInteger(0, Offset) || !Name.consume_front("]"))
      return std::nullopt;
    Place = (Place ? pointee(*Place) : *Base) + Offset;
  }
  return Name.empty() ? Place : std::nullopt;
}

} // namespace bpfhunt::world
