// Reads compile_commands.json, as CMake, Meson and Bear write it.

#ifndef BPFHUNT_HARNESS_READERS_INPUT_COMPILATIONDATABASE_H
#define BPFHUNT_HARNESS_READERS_INPUT_COMPILATIONDATABASE_H

#include "harness/readers/input/Load.h"

namespace bpfhunt {

/// The files that are compiled for BPF, each with the commands that do so, made
/// to give an object. Nothing in the database is run as it stands.
Expected<std::vector<InputFile>> readCompilationDatabase(StringRef Path);

} // namespace bpfhunt

#endif
