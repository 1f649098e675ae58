// What bpfhunt and the guest's init agree on.
//
// The two share a Mailbox, which the guest sees as the memory of a PCI device.
// A byte on the second serial port wakes the other side, and Ctrl-C there ends
// the job that is running. An answer is text, so that a job which is ended
// leaves as much of one as it had.
//
// Job          Parts                          Lines of the answer
// GuestHello   none                           kernel RELEASE
//                                             cpu NEWEST
// GuestCalls   the object; what the one map   loader libbpf | stand-in
//              holds before each program      btf accepted | rejected MESSAGE
//              runs; the instructions of      call returned HEX | declined WHY
//              each program
// GuestLoad    the object                     untyped NAME
//                                             map TYPE KEY VALUE ENTRIES NAME
//                                             accepted | rejected COUNT TYPE
//                                             NAME log LINE, of the last
//                                             rejection trace LINE, of the same
//                                             refused LINE
// GuestRun     the object; a program's name;  result NUMBER
//              a packet; a context, or none   left packet | context | MAP HEX
//
// A whole answer ends with the line "end [WHY IT ENDED EARLY]".

#ifndef BPFHUNT_HARNESS_MACHINES_KERNEL_INIT_PROTOCOL_H
#define BPFHUNT_HARNESS_MACHINES_KERNEL_INIT_PROTOCOL_H

#include <stdint.h>

/// Init's argument on the kernel's command line. It does nothing without it.
#define GUEST_MARK "bpfhunt-guest"
#define GUEST_BELL_PORT "ttyS1"
#define GUEST_MAILBOX_SLOT "04"

enum GuestJobKind { GuestHello, GuestCalls, GuestLoad, GuestRun };

enum {
  /// The descriptor by which the programs of GuestCalls name their map. A
  /// program leaves its result in the map's first eight bytes.
  GuestMapDescriptor = 100,
  GuestMailboxBytes = 128 << 20,
  GuestAnswerBytes = 4 << 20,
  GuestMaxParts = 4096,
};

struct Mailbox {
  /// The numbers of the last job that was posted, begun, and over.
  volatile uint32_t Posted, Begun, Over;
  uint32_t Kind, PartCount, AnswerSize;
  uint32_t PartSizes[GuestMaxParts];
  char Answer[GuestAnswerBytes];
  // The parts follow, one after the other.
};

#endif
