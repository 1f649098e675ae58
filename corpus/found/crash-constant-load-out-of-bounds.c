// RUN: clang --target=bpfel -mcpu=v3 -O0 -c %s
// NOTE: A load from constant data is folded without a check of its offset. One
// NOTE: that is out of bounds should be left alone.
// WHERE: BPFDAGToDAGISel::getConstantFieldValue
const long g1[2][4] = {{1}};
void f0(int a) {
  for (; g1[0x40000000][0];)
    a = 0;
}
