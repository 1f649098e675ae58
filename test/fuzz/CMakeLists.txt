# fuzz-readers, with its own instrumented copy of the code that reads objects.
# It is not built by default; scripts/fuzz-readers builds and runs it.
set(harness ${PROJECT_SOURCE_DIR}/harness)
file(GLOB_RECURSE readers CONFIGURE_DEPENDS ${harness}/readers/btf/*.cpp
     ${harness}/readers/dwarf/*.cpp ${harness}/readers/object/*.cpp
     ${harness}/readers/listing/*.cpp ${harness}/machines/interpreter/*.cpp
     ${harness}/oracles/btf/*.cpp ${harness}/oracles/core/*.cpp
     ${harness}/oracles/object/*.cpp)
set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)

add_library(sanitized-readers OBJECT EXCLUDE_FROM_ALL ${readers})
target_compile_options(sanitized-readers PUBLIC -O1 -gline-tables-only ${sanitizers})
target_precompile_headers(sanitized-readers PRIVATE ${BPFHUNT_COMMON_HEADERS})
# Or the linter would read each of them twice.
set_target_properties(sanitized-readers PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

add_executable(fuzz-readers EXCLUDE_FROM_ALL Readers.cpp)
target_link_options(fuzz-readers PRIVATE ${sanitizers})
target_link_libraries(fuzz-readers PRIVATE sanitized-readers bpfhunt-harness)
