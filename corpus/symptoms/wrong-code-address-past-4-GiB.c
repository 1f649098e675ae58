// RUN: clang --target=bpfel -mcpu=v3 -O2 -g -c %s
// NOTE: The address of the member is wrong. The defect is that of
// NOTE: found/core-offset-over-32-bits.c.
// INPUT: f1 seed=0
struct s1 {
  int m1[262144];
};
void use(void *);
void f1(struct {
  struct s1 m4[262144];
  int m5;
} __attribute__((preserve_access_index)) *
        p) {
  use(&p->m5);
}
