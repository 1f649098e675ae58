// RUN: clang --target=bpfel -mcpu=v3 -O2 -g -c %s
// NOTE: A variable that GlobalOpt split or narrowed keeps its whole type,
// NOTE: which is larger than its symbol. The kernel refuses the DATASEC.
// WHERE: BTFDebug::processGlobals
static int g0[5];
void f0(void) {
  g0[0] += 1;
  return;
}
