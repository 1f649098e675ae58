// RUN: clang --target=bpfel -mcpu=v3 -O2 -g -c %s
// NOTE: An access that ends at a row gets an uninitialised pointer for its
// NOTE: type. The defect is that of found/crash-relocation-global-deleted.c.
void use(void *);
void f0(int (*p)[1][0]) { use(__builtin_preserve_access_index(&(*p)[0])); }
