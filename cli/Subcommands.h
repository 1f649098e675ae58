// Each subcommand is one file of this folder: parse, call, print.

#ifndef BPFHUNT_CLI_SUBCOMMANDS_H
#define BPFHUNT_CLI_SUBCOMMANDS_H

#include "cli/Options.h"

namespace bpfhunt {

std::unique_ptr<Subcommand> createBisect();
std::unique_ptr<Subcommand> createCheck();
std::unique_ptr<Subcommand> createCoverage();
std::unique_ptr<Subcommand> createExport();
std::unique_ptr<Subcommand> createGen();
std::unique_ptr<Subcommand> createMerge();
std::unique_ptr<Subcommand> createRank();
std::unique_ptr<Subcommand> createReduce();
std::unique_ptr<Subcommand> createReport();
std::unique_ptr<Subcommand> createRun();
std::unique_ptr<Subcommand> createToolchains();
std::unique_ptr<Subcommand> createTriage();

} // namespace bpfhunt

#endif
