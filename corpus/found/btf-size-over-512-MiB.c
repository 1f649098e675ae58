// RUN: clang --target=bpfel -mcpu=v3 -O2 -g -c %s
// NOTE: A size passes through a 32-bit count of bits, so a record of 512 MiB
// NOTE: or more gets the wrong size.
// WHERE: BTFTypeBase::roundupToBytes
int v0[7419945909];
