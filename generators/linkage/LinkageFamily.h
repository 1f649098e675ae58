// The family whose cases are about symbols and what lies between functions.

#ifndef BPFHUNT_GENERATORS_LINKAGE_LINKAGEFAMILY_H
#define BPFHUNT_GENERATORS_LINKAGE_LINKAGEFAMILY_H

#include "generators/Generator.h"

namespace bpfhunt {

extern const Family LinkageFamily;

} // namespace bpfhunt

#endif
