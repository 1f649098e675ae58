#include "generators/programs/ProgramFamilies.h"

namespace bpfhunt {

ArrayRef<const Family *> programFamilies() { return {}; }

} // namespace bpfhunt
