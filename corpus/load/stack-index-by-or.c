// RUN: clang --target=bpfel -mcpu=v3 -O2 -g -c %s
// LOAD: accepted
// NOTE: An index is or-ed into an aligned stack address.
unsigned long total;
__attribute__((section("license"))) char LICENSE[4] = "GPL";
static int step(void) {
  int index = total;
  if (index < 0)
    return 0;
  if (index < 4) {
    short local[4] = {};
    local[index] = index;
    total = local[0];
    return 0;
  }
  return 0;
}
__attribute__((section("tc"))) int handle(void) {
  total += step();
  return 0;
}
