// RUN: clang --target=bpfel -mcpu=v3 -O2 -g -c %s
// NOTE: A cast to a pointer to an array does not end the chain, so the access
// NOTE: string indexes a type that is no array. No loader can follow it.
// WHERE: BPFAbstractMemberAccess::IsValidAIChain
typedef union u0 {
  int m0;
} t0[1];
void use(void *);
void f0(t0 *p) {
  use(__builtin_preserve_access_index(&(*(t0 *)&(*p)[0])[0].m0));
}
