// Prints functions of CO-RE accesses as C.

#ifndef BPFHUNT_GENERATORS_PRINTERS_CACCESSPRINTER_H
#define BPFHUNT_GENERATORS_PRINTERS_CACCESSPRINTER_H

#include "generators/model/Access.h"

namespace bpfhunt {

/// The functions, after the helpers that they call. Their types must be defined
/// before, except those that are local.
std::string printAsC(ArrayRef<AccessFunction> Functions);

} // namespace bpfhunt

#endif
