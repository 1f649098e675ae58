bpfhunt_library(bpfhunt-fuzzers EXCLUDE "^targets/"
  LINKS bpfhunt-triage LLVMFuzzMutate)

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
