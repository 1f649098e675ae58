// RUN: clang --target=bpfel -mcpu=v3 -O2 -g -c %s
// ORACLES: repeat
// The FWD types are emitted in the order of heap addresses, so .BTF changes with the allocator's settings or the output file's name.
#define TEN(X, n) X(n##0) X(n##1) X(n##2) X(n##3) X(n##4) X(n##5) X(n##6) X(n##7) X(n##8) X(n##9)
#define HUNDRED(X, n) TEN(X, n##0) TEN(X, n##1) TEN(X, n##2) TEN(X, n##3) TEN(X, n##4) \
                      TEN(X, n##5) TEN(X, n##6) TEN(X, n##7) TEN(X, n##8) TEN(X, n##9)
#define EACH(X) HUNDRED(X, 1) HUNDRED(X, 2) HUNDRED(X, 3)
#define LEAF(n) struct leaf##n { int value; };
#define POINTER(n) struct leaf##n *to##n;
EACH(LEAF)
struct root { EACH(POINTER) } root;
