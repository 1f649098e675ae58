// What bpfhunt and the guest's init agree on.
//
// Job N is a few files in the root of the initial RAM disk:
//
//   N.o       the object
//   N.data    what the one map of its programs holds before each runs
//   N.M.code  the instructions of program M
//
// Init answers on the second serial port, a line at a time:
//
//   kernel RELEASE
//   job N
//   loader libbpf | stand-in
//   btf accepted | rejected MESSAGE
//   call returned HEX | declined MESSAGE     for each program in turn
//   end [WHY IT ENDED EARLY]

#ifndef BPFHUNT_HARNESS_MACHINES_KERNEL_INIT_PROTOCOL_H
#define BPFHUNT_HARNESS_MACHINES_KERNEL_INIT_PROTOCOL_H

/// Init's argument on the kernel's command line. It does nothing without it.
#define GUEST_MARK "bpfhunt-guest"
#define GUEST_ANSWER_PORT "ttyS1"

enum {
  /// The descriptor by which programs name their map. A program leaves its
  /// result in the map's first eight bytes.
  GuestMapDescriptor = 100,
};

#endif
