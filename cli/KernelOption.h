// The image of --kernel may be left out, even just before an operand.

#ifndef BPFHUNT_CLI_KERNELOPTION_H
#define BPFHUNT_CLI_KERNELOPTION_H

#include <string>
#include <vector>

namespace bpfhunt {

/// \p Words with the default image after each --kernel that has none.
std::vector<std::string> withKernelImage(std::vector<std::string> Words);

} // namespace bpfhunt

#endif
