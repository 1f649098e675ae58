// RUN: clang --target=bpfel -mcpu=v3 -O2 -g -c %s
// NOTE: A record's size in bits is cut to 32 bits before it is turned into
// NOTE: bytes, so one of 512 MiB or more gets a wrong size that BTF could
// NOTE: hold.
// WHERE: BTFTypeStruct::BTFTypeStruct
struct s0 {
  char m0[600 << 20];
} v0;
