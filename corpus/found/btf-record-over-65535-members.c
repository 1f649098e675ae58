// RUN: clang --target=bpfel -mcpu=v3 -O2 -g -c %s
// NOTE: A record with more members than BTF can list silently becomes void.
// NOTE: The compiler should report that.
// WHERE: BTFDebug::visitStructType
#define A(x) char x##0, x##1, x##2, x##3, x##4, x##5, x##6, x##7;
#define B(x) A(x##0) A(x##1) A(x##2) A(x##3) A(x##4) A(x##5) A(x##6) A(x##7)
#define C(x) B(x##0) B(x##1) B(x##2) B(x##3) B(x##4) B(x##5) B(x##6) B(x##7)
#define D(x) C(x##0) C(x##1) C(x##2) C(x##3) C(x##4) C(x##5) C(x##6) C(x##7)
#define E(x) D(x##0) D(x##1) D(x##2) D(x##3) D(x##4) D(x##5) D(x##6) D(x##7)
struct s0 { E(a) E(b) } v0;
