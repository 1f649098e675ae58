// The families that stress BTF and CO-RE.

#ifndef BPFHUNT_GENERATORS_TYPES_TYPEFAMILIES_H
#define BPFHUNT_GENERATORS_TYPES_TYPEFAMILIES_H

#include "generators/Generator.h"

namespace bpfhunt {

ArrayRef<const Family *> typeFamilies();

} // namespace bpfhunt

#endif
