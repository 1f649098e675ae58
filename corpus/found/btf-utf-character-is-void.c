// RUN: clang --target=bpfel -mcpu=v3 -O2 -g -x c++ -c %s
// NOTE: char16_t, char32_t and Rust's char become void. They should be
// NOTE: unsigned INTs.
// WHERE: BTFDebug::visitBasicType
char16_t v0;
