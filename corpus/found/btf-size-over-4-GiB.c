// RUN: clang --target=bpfel -mcpu=v3 -O2 -g -c %s
// NOTE: The size of a variable is cut to 32 bits in its DATASEC entry. One of 4
// NOTE: GiB or more should be refused.
// WHERE: BTFDebug::processGlobals
int v0[7419945909];
