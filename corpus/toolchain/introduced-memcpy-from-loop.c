// RUN: clang --target=bpfel -mcpu=v3 -O2 -c %s
// A loop that copies an array is turned into a memcpy of unknown length.
int to[16], from[16];
void copy(int count) {
  for (int i = 0; i < count; ++i)
    to[i] = from[i];
}
