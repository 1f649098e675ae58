#include "cli/Subcommands.h"

using namespace bpfhunt;

static constexpr SubcommandEntry Entries[] = {
    {"gen", "Write generated cases", createGen},
    {"check", "Compile files and judge the results", createCheck},
    {"toolchains", "List the installed LLVM releases and what each can do",
     createToolchains},
};

int main(int Count, char **Words) { return dispatch(Entries, Count, Words); }
