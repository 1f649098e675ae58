// Decides whether a command starts a run or goes on with one.

#ifndef BPFHUNT_FUZZERS_CAMPAIGN_RESUME_H
#define BPFHUNT_FUZZERS_CAMPAIGN_RESUME_H

#include "fuzzers/store/Store.h"
#include "generators/Generator.h"

namespace bpfhunt {

struct RunRequest {
  Toolchain Tools;
  Capabilities Supported;
  std::vector<const Family *> Families;
  /// Without one, that of the folder's last run, or else a random one.
  std::optional<uint64_t> Seed;
  uint64_t Shard = 0;
  uint64_t Shards = 1;
  std::optional<Toolchain> Baseline;
};

/// The record in \p Findings of the same seed, shard and families, or a fresh
/// one. A folder holds the findings of one compiler and baseline only.
Expected<RunRecord> recordFor(const RunRequest &Request, Store &Findings);

} // namespace bpfhunt

#endif
