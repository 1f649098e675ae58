// Finds out what a toolchain can do by compiling samples.

#ifndef BPFHUNT_HARNESS_TOOLCHAIN_PROBES_H
#define BPFHUNT_HARNESS_TOOLCHAIN_PROBES_H

#include "harness/toolchain/Capabilities.h"
#include "harness/toolchain/Compiler.h"

namespace bpfhunt {

/// Each answer is remembered for the life of the process.
Expected<bool> probe(Compiler &Compile, Capability Wanted);

/// Fails if the toolchain cannot compile for BPF at all.
Expected<Capabilities> probeAll(const Toolchain &T);
/// This one does not.
Expected<Capabilities> probeAll(Compiler &Compile);

/// An error that says so, if the toolchain cannot compile for BPF.
Error requireBpf(Compiler &Compile);

std::vector<StringRef> namesOf(const Capabilities &Supported);

} // namespace bpfhunt

#endif
