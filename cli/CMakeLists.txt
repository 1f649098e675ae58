find_package(CLI11 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(bpfhunt ${sources})
target_link_libraries(bpfhunt PRIVATE bpfhunt-fuzzers CLI11::CLI11)
add_dependencies(bpfhunt bpfhunt-fuzz-choices bpfhunt-fuzz-ir bpfhunt-mutate-ir)
target_precompile_headers(bpfhunt REUSE_FROM bpfhunt-headers)

# Parsing a command line needs no speed, and CLI11 is slow to optimise.
set_source_files_properties(Options.cpp PROPERTIES
  SKIP_PRECOMPILE_HEADERS ON
  COMPILE_OPTIONS -O0
  COMPILE_DEFINITIONS BPFHUNT_VERSION="${PROJECT_VERSION}")
