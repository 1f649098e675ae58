// The builtins that the model of programs has no node for. Each stands beside
// plain C that means the same, for releases that lack it and for its value.

#include "generators/linkage/Routine.h"

namespace bpfhunt::linkage {

namespace {
struct Builtin {
  /// Without `__builtin_`.
  StringRef Name;
  /// Statements, with `@` for the builtin.
  StringRef Use;
  StringRef Plain;
  uint64_t (*Returns)(uint64_t, uint64_t);
};
} // namespace

// NOLINTBEGIN(readability-identifier-naming): these are the case's names.
using u64 = unsigned long;
#define MEANS(Plain) #Plain, [](u64 a, u64 b) -> u64 { return Plain; }

constexpr Builtin Builtins[] = {
    {"unpredictable", "return @(a < b) ? a : b + 1;", MEANS(a < b ? a : b + 1)},
    {"expect_with_probability", "return @(a > b, 1, 0.9) ? a * 3 : b;",
     MEANS(a > b ? a * 3 : b)},
    {"assume", "a &= 255; @(a < 256); return a / 3 + b;",
     MEANS((a & 255) / 3 + b)},
    {"assume_aligned", "return *(u64 *)@(&a, 8) - b;", MEANS(a - b)},
    {"constant_p", "return @(a) ? a + b : b + a;", MEANS(a + b)},
    {"object_size", "char s[24]; return @(s + 4, 0) + a;", MEANS(20 + a)},
    {"dynamic_object_size", "char s[24]; return @(s, 0) ^ b;", MEANS(24 ^ b)},
    {"prefetch", "@(&a); return a | b;", MEANS(a | b)},
    {"annotation", "return @(a, \"a\") + b;", MEANS(a + b)},
    {"nontemporal_load", "return @(&a) & b;", MEANS(a & b)},
    {"nontemporal_store", "@(a + 1, &b); return b;", MEANS(a + 1)},
    {"addcl", "u64 c, s = @(a, b, 0, &c); return s * 2 + c;",
     MEANS((a + b) * 2 + (a + b < a))},
    {"subcl", "u64 c, s = @(a, b, 0, &c); return s * 2 + c;",
     MEANS((a - b) * 2 + (a < b))},
    {"clrsbl", "return @(a) == 63;", MEANS(a + 1 < 2)},
    {"clzg", "return @((unsigned char)a, 8) > 3;", MEANS((a & 255) < 16)},
    {"ctzg", "return @((unsigned short)a, 16) > 3;", MEANS(a % 16 == 0)},
    {"align_up", "return @(a, 64);", MEANS((a + 63) / 64 * 64)},
    {"align_down", "return @(a, 4096);", MEANS(a / 4096 * 4096)},
    {"is_aligned", "return @(a, 8);", MEANS(a % 8 == 0)},
    {"elementwise_add_sat", "return @(a, b);", MEANS(a + b < a ? ~0UL : a + b)},
    {"elementwise_sub_sat", "return @(a, b);", MEANS(a < b ? 0 : a - b)},
    {"elementwise_max", "return @((long)a, (long)b);",
     MEANS((long)a < (long)b ? b : a)},
    {"elementwise_fshl", "return @(a, b, 13UL);", MEANS(a << 13 | b >> 51)},
    {"reduce_xor", "pair v = {a, b}; return @(v + v);", MEANS(a * 2 ^ b * 2)},
    {"reduce_max", "pair v = {a, b}; return @(v);", MEANS(a < b ? b : a)},
    {"shufflevector",
     "pair v = {a, b}; v -= @(v, v, 1, 2) * 3; return v[b & 1];",
     MEANS(b & 1 ? b - a * 3 : a - b * 3)},
    {"convertvector",
     "pair v = {a, b}; halves h = @(v, halves); return h[0] + h[1];",
     MEANS((unsigned)(a + b))},
    {"memcpy_inline",
     "u64 s[3] = {a, b, a}, t[3]; @(t, s, 24); return t[b & 1];",
     MEANS(b & 1 ? b : a)},
    {"memset_inline", "unsigned char s[21]; @(s, a, 21); return s[b % 21];",
     MEANS(a & 255)},
    {"strlen", "return @(\"four\") * a;", MEANS(4 * a)},
    {"choose_expr", "return @(sizeof a == 8, a, b);", MEANS(a)},
    {"readcyclecounter", "volatile u64 t = @(); return a;", MEANS(a)},
};
// NOLINTEND(readability-identifier-naming)

Body writeBuiltin(Chain &C) {
  const Builtin &Chosen = C.Source.pick(Builtins);
  C.Shared.insert("typedef u64 pair __attribute__((vector_size(16)));\n"
                  "typedef unsigned halves __attribute__((vector_size(8)));\n");
  auto [Before, After] = Chosen.Use.split('@');
  return {formatv("#if __has_builtin(__builtin_{0})\n  "
                  "{1}__builtin_{0}{2}\n#else\n  return {3};\n#endif\n",
                  Chosen.Name, Before, After, Chosen.Plain),
          Chosen.Returns};
}

} // namespace bpfhunt::linkage
