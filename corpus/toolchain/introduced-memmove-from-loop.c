// RUN: clang --target=bpfel -mcpu=v3 -O2 -c %s
// A loop that shifts an array down is turned into a memmove of unknown length.
void shift(int *all, int count) {
  for (int i = 0; i < count; ++i)
    all[i] = all[i + 1];
}
