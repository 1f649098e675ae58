bpfhunt_library(bpfhunt-fuzzers EXCLUDE "^targets/"
  LINKS bpfhunt-triage LLVMFuzzMutate LLVMX86Disassembler LLVMX86Desc LLVMX86Info)

add_executable(bpfhunt-mutate-ir targets/MutateIRMain.cpp)
set_target_properties(bpfhunt-mutate-ir PROPERTIES
  OUTPUT_NAME mutate-ir RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/bpfhunt)
target_link_libraries(bpfhunt-mutate-ir PRIVATE bpfhunt-fuzzers)
target_link_options(bpfhunt-mutate-ir PRIVATE -no-pie)
target_precompile_headers(bpfhunt-mutate-ir REUSE_FROM bpfhunt-headers)

add_library(bpfhunt-target OBJECT targets/Target.cpp)
target_link_libraries(bpfhunt-target PUBLIC bpfhunt-fuzzers)
target_precompile_headers(bpfhunt-target REUSE_FROM bpfhunt-headers)

# They link libFuzzer, but none of their own code is instrumented.
foreach(source Choices IR)
  string(TOLOWER bpfhunt-fuzz-${source} name)
  add_executable(${name} targets/${source}.cpp)
  target_link_libraries(${name} PRIVATE bpfhunt-target)
  target_link_options(${name} PRIVATE -fsanitize=fuzzer)
  target_precompile_headers(${name} REUSE_FROM bpfhunt-headers)
endforeach()
