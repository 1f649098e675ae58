// The family whose cases are assembly.

#ifndef BPFHUNT_GENERATORS_ASSEMBLY_ASMFAMILY_H
#define BPFHUNT_GENERATORS_ASSEMBLY_ASMFAMILY_H

#include "generators/Generator.h"

namespace bpfhunt {

extern const Family AsmFamily;

} // namespace bpfhunt

#endif
