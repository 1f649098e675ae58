// The families whose cases are about types.

#ifndef BPFHUNT_GENERATORS_TYPES_TYPEFAMILIES_H
#define BPFHUNT_GENERATORS_TYPES_TYPEFAMILIES_H

#include "generators/Generator.h"

namespace bpfhunt {

extern const Family MapsFamily;
extern const Family TypesFamily;
extern const Family IRFamily;

} // namespace bpfhunt

#endif
