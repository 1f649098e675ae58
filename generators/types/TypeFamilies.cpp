#include "generators/types/TypeFamilies.h"

namespace bpfhunt {

ArrayRef<const Family *> typeFamilies() { return {}; }

} // namespace bpfhunt
