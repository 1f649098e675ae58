// BPF has no library, so a program brings the routines that it calls, and those
// that the compiler may call for it.

#include "generators/linkage/Routine.h"

namespace bpfhunt::linkage {

constexpr uint64_t MaxLength = 40;

/// Weak, since both parts of a program may have them.
constexpr char Compare[] =
    R"(__attribute__((weak)) int memcmp(const void *p, const void *q, u64 n) {
  const unsigned char *x = p, *y = q;
  for (; n; n--, x++, y++)
    if (*x != *y)
      return *x - *y;
  return 0;
}
)";
constexpr char Measure[] = R"(__attribute__((weak)) u64 strlen(const char *s) {
  const char *end = s;
  while (*end)
    end++;
  return end - s;
}
)";

static uint8_t byteOf(uint64_t Word, uint64_t Index) {
  return Word >> Index % 8 * 8;
}

static Body writeLength(Chain &C, uint64_t Length) {
  C.Shared.insert(Measure);
  return {formatv("  char x[{0} + 1];\n  for (int i = 0; i < {0}; i++)\n    "
                  "x[i] = a >> i % 8 * 8;\n"
                  "  x[{0}] = 0;\n  return __builtin_strlen(x);\n",
                  Length),
          [=](uint64_t A, uint64_t) {
            uint64_t Found = 0;
            while (Found < Length && byteOf(A, Found))
              ++Found;
            return Found;
          }};
}

/// The backend expands a short comparison into loads, by its length and its
/// alignment. The two arrays differ in at most one byte.
Body writeMemoryRoutine(Chain &C) {
  uint64_t Length = C.Source.between(1, MaxLength);
  if (C.Source.chance(20))
    return writeLength(C, Length);
  C.Shared.insert(Compare);
  uint64_t Alignment = 1 << C.Source.below(4);
  size_t Test = C.Source.below(3);
  constexpr const char *Tests[] = {"==", "<", ">"};
  return {
      formatv(
          "  unsigned char x[{0}] __attribute__((aligned({1}))), y[{0}] "
          "__attribute__((aligned({1})));\n"
          "  for (int i = 0; i < {0}; i++)\n    x[i] = y[i] = a >> i % 8 * 8;\n"
          "  y[b % {0}] += b >> 1;\n  return __builtin_memcmp(x, y, {0}) {2} "
          "0;\n",
          Length, Alignment, Tests[Test]),
      [=](uint64_t A, uint64_t B) -> uint64_t {
        uint8_t X = byteOf(A, B % Length), Y = X + (B >> 1);
        return Test == 0 ? X == Y : Test == 1 ? X < Y : X > Y;
      }};
}

/// Ways to get `high`, the upper half of `a * b`, from products of 32 bits.
constexpr const char *HighHalves[] = {
    "  u64 t = ah * bl + (al * bl >> 32), u = al * bh + (t & 0xffffffff);\n"
    "  u64 high = ah * bh + (t >> 32) + (u >> 32);\n",
    "  u64 t = ah * bl, u = al * bh;\n"
    "  u64 middle = (al * bl >> 32) + (t & 0xffffffff) + (u & 0xffffffff);\n"
    "  u64 high = ah * bh + (t >> 32) + (u >> 32) + (middle >> 32);\n",
    "  u64 t = ah * bl + (al * bl >> 32), u = t + al * bh;\n"
    "  u64 high = ah * bh + (u >> 32) + (u < t ? 1UL << 32 : 0);\n"};

/// The high half of a product: by halves in place, or by the type of 128 bits
/// with the compiler's routine for it.
Body writeWideProduct(Chain &C) {
  std::string Halves = std::string("  u64 al = a & 0xffffffff, ah = a >> 32, "
                                   "bl = b & 0xffffffff, bh = b >> 32;\n") +
                       C.Source.pick(HighHalves);
  auto HighHalf = [](uint64_t A, uint64_t B) -> uint64_t {
    return static_cast<unsigned __int128>(A) * B >> 64;
  };
  bool IsFirst = C.ExtraFlags.count("-ffreestanding") == 0;
  if (!C.Features.chance("runtime-routines", IsFirst ? 100 : 0))
    return {Halves + "  return high;\n", HighHalf};
  C.ExtraFlags.insert("-ffreestanding");
  return {"  return (unsigned __int128)a * b >> 64;\n", HighHalf,
          "unsigned __int128 __multi3(unsigned __int128 x, unsigned __int128 "
          "y) {\n  u64 a = x, b = y;\n" +
              Halves +
              "  high += a * (u64)(y >> 64) + b * (u64)(x >> 64);\n"
              "  return (unsigned __int128)high << 64 | a * b;\n}\n"};
}

} // namespace bpfhunt::linkage
