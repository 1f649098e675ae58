// The families whose cases are about code: nesting, goto, exec and csmith.

#ifndef BPFHUNT_GENERATORS_PROGRAMS_PROGRAMFAMILIES_H
#define BPFHUNT_GENERATORS_PROGRAMS_PROGRAMFAMILIES_H

#include "generators/Generator.h"

namespace bpfhunt {

ArrayRef<const Family *> programFamilies();

} // namespace bpfhunt

#endif
