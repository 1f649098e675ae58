// RUN: clang --target=bpfel -mcpu=v3 -O2 -g -c %s
// NOTE: In a record with a bitfield, an offset over 24 bits spills into the
// NOTE: width. The record cannot be described, and should not be.
// WHERE: BTFTypeStruct::completeType
struct s0 {
  int m0;
};
struct s1 {
  long m1[134124][2];
  int m2 : 1;
} __attribute__((preserve_access_index));
int f0(struct s0 *p) { return ((struct s1 *)&p->m0)->m1[0][0]; }
