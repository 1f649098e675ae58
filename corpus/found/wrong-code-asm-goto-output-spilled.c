// RUN: clang --target=bpfel -mcpu=v3 -O2 -c %s
// CALL: f0(0, 0) == 1
// NOTE: An output of asm goto is spilled only on the path that falls through,
// NOTE: and reloaded on both. It should be spilled on both.
// WHERE: InlineSpiller::insertSpill
void f(void);
int g0;
int f0(int a, int b) {
  long v0 = 0;
  unsigned long v1 = 0;
  if (-1) {
#ifdef __bpf__
    asm goto("%0 = %1; if %1 s> %2 goto %l3"
             : "=&r"(v0)
             : "r"(0L), "i"(0)
             :
             : l0);
#else
    v0 = 0L;
    if (0L > 0)
      goto l0;
#endif
  }
l0:
#ifdef __bpf__
  asm goto("%0 = %1; if %1 == %2 goto %l3"
           : "=&r"(v1)
           : "r"(0UL), "i"(0)
           :
           : l1);
#else
  v1 = 0UL;
  if (0UL == 0)
    goto l1;
#endif
l1:
  f();
  g0 = a;
  a += b;
  return (b + 1) ^ v0 * 3UL ^ v1 * 5UL ^ g0 * 7UL ^ a * 9UL;
}
