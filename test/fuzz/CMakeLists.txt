# fuzz-readers, with its own instrumented copy of the code that reads objects.
# It is not built by default; scripts/fuzz-readers builds and runs it.
set(harness ${PROJECT_SOURCE_DIR}/harness)
file(GLOB readers CONFIGURE_DEPENDS ${harness}/btf/*.cpp ${harness}/dwarf/*.cpp
     ${harness}/object/*.cpp ${harness}/listing/*.cpp ${harness}/interpreter/*.cpp
     ${harness}/oracles/btf/*.cpp ${harness}/oracles/core/*.cpp
     ${harness}/oracles/code/*Rules.cpp)
add_executable(fuzz-readers EXCLUDE_FROM_ALL Readers.cpp ${readers})
set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
target_compile_options(fuzz-readers PRIVATE -O1 -gline-tables-only ${sanitizers})
target_link_options(fuzz-readers PRIVATE ${sanitizers})
target_link_libraries(fuzz-readers PRIVATE bpfhunt-harness)
