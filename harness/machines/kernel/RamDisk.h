// The guest's initial RAM disk.

#ifndef BPFHUNT_HARNESS_MACHINES_KERNEL_RAMDISK_H
#define BPFHUNT_HARNESS_MACHINES_KERNEL_RAMDISK_H

#include "harness/support/LLVM.h"

#include <string>

namespace bpfhunt {

/// A cpio archive with the program \p Init, and the serial port that it uses.
std::string makeRamDisk(StringRef Init);

} // namespace bpfhunt

#endif
