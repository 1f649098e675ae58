#include "cli/Subcommands.h"

using namespace bpfhunt;

static constexpr SubcommandEntry Entries[] = {
    {"run", "Search for defects, and keep each one reduced", createRun},
    {"merge", "Join the folders of several runs", createMerge},
    {"report", "Write a run's findings as HTML, Markdown and JUnit XML",
     createReport},
    {"rank", "Say which findings or failing files to fix first, and why",
     createRank},
    {"gen", "Write generated cases", createGen},
    {"check", "Compile files and judge the results", createCheck},
    {"reduce", "Make a failing file small", createReduce},
    {"bisect", "Find the releases, stage, pass and flags of a failure",
     createBisect},
    {"export", "Write a regression test and a bug report", createExport},
    {"triage", "Name and group crash logs", createTriage},
    {"coverage", "Show how much of the backend some cases reach",
     createCoverage},
    {"toolchains", "List the installed LLVM releases and what each can do",
     createToolchains},
};

int main(int Count, char **Words) { return dispatch(Entries, Count, Words); }
