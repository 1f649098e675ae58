// RUN: clang --target=bpfel -mcpu=v3 -O2 -g -c %s
// NOTE: The base type of an enum is cast to a basic type without looking
// NOTE: through typedefs, so its sign and width are garbage.
// WHERE: BTFDebug::visitEnumType
typedef int t0;
enum e0 : t0 { E0 = 0 } v0;
