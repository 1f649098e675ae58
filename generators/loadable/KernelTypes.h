// What Linux gives a program on x86-64: the kinds of program with their
// contexts, the headers of packets, and a record of its own for CO-RE.

#ifndef BPFHUNT_GENERATORS_LOADABLE_KERNELTYPES_H
#define BPFHUNT_GENERATORS_LOADABLE_KERNELTYPES_H

#include "harness/support/LLVM.h"

#include <cstdint>

namespace bpfhunt::loadable {

struct Field {
  enum Access { Read, Write, PacketStart, PacketEnd };

  StringRef Name;
  unsigned Offset, Size;
  Access Allows = Read;
  /// The length of an array, whose elements have Size; otherwise 0.
  unsigned Count = 0;
};

struct Layout {
  StringRef Name;
  /// What people call a pointer to it.
  StringRef Pointer;
  ArrayRef<Field> Fields;
  /// 0 if no program depends on it.
  unsigned Size = 0;
};

/// What only some kinds of program may do.
enum Right : unsigned {
  ReadsPacket = 1 << 0,
  WritesPacket = 1 << 1,
  LoadsSkbBytes = 1 << 2,
  IsXdp = 1 << 3,
  IsTracing = 1 << 4,
  TakesLocks = 1 << 5,
  /// A global function may take its context.
  SharesContext = 1 << 6,
  /// The verifier requires a result of 0 or 1.
  ReturnsBit = 1 << 7,
};

struct Hook {
  /// The name of its feature.
  StringRef Kind;
  StringRef Section;
  Layout Context;
  unsigned Rights;
  /// Results that mean something to the kernel.
  ArrayRef<int> Verdicts;
  unsigned Weight;
};

ArrayRef<Hook> allHooks();
ArrayRef<Layout> packetHeaders();

/// The numbers of a task_struct. A loader finds their offsets.
const Layout &taskLayout();

} // namespace bpfhunt::loadable

#endif
