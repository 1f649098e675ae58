// RUN: clang --target=bpfel -mcpu=v4 -O1 -g -w -c %s
struct s0 {
  unsigned char m0 : 8;
};
struct s1 {
  unsigned short __attribute__((btf_type_tag("rcu"))) *m1;
  unsigned char m2 : 8;
};
struct s0 v0 __attribute__((section("?odd/name"))) = {1};
__attribute__((section("kprobe/a"))) void f0(int a0, const struct s1 *a1) {
#line 144 "other.h"
                                      __asm__ volatile("" : : "r"((long)a0));
#line 26 "/elsewhere/other.h"
                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                       __asm__ volatile("" : : "r"("text"));
}
// NOTE: A column is not cut to its 10 bits, so it changes the line number.
// WHERE: BTFDebug::emitBTFExtSection
