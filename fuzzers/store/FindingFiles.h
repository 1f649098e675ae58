// A stored finding as the files of its folder.

#ifndef BPFHUNT_FUZZERS_STORE_FINDINGFILES_H
#define BPFHUNT_FUZZERS_STORE_FINDINGFILES_H

#include "fuzzers/store/StoredFinding.h"

namespace bpfhunt {

/// The content of finding.json.
std::string describeAsJson(const StoredFinding &F);

/// The content of each file that bpfhunt writes for \p F, by its name. Any
/// other file in the folder is the user's.
std::map<std::string, std::string> filesOf(const StoredFinding &F);

/// A file that was edited counts as the user's, unless nothing is left of it.
Provenance provenanceOf(const StoredFinding &F, StringRef Folder);

Expected<StoredFinding> readFinding(StringRef Folder);

/// What the finding.json in \p Folder has of the user's right now.
Expected<Annotations> readAnnotations(StringRef Folder);

} // namespace bpfhunt

#endif
