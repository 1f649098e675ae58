find_library(BPFHUNT_LIBBPF bpf REQUIRED)

bpfhunt_library(bpfhunt-harness
  EXCLUDE "^(builtin|preload|host/runner|kernel/init)/"
  LINKS LLVMSupport LLVMObject LLVMDebugInfoDWARF LLVMDemangle LLVMAsmParser
        LLVMCore LLVMMCDisassembler LLVMBPFDisassembler LLVMBPFDesc LLVMBPFInfo
        ${BPFHUNT_LIBBPF} Threads::Threads)

# Preloaded into the compiler under test. It is plain C and never sanitized, so
# that it brings no runtime of its own.
add_library(bpfhunt-preload MODULE
  preload/Coverage.c preload/Server.c preload/Snapshot.c preload/Stacks.c)
set_target_properties(bpfhunt-preload PROPERTIES
  OUTPUT_NAME preload PREFIX "" C_VISIBILITY_PRESET hidden
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/bpfhunt)
target_compile_definitions(bpfhunt-preload PRIVATE _GNU_SOURCE)
target_compile_options(bpfhunt-preload PRIVATE -fno-sanitize=all)
target_link_options(bpfhunt-preload PRIVATE -fno-sanitize=all)
target_link_libraries(bpfhunt-preload PRIVATE ${CMAKE_DL_LIBS})
add_dependencies(bpfhunt-harness bpfhunt-preload)

option(BPFHUNT_BUILTIN "Link LLVM into a worker, for --toolchain builtin" ON)
if(BPFHUNT_BUILTIN)
  add_subdirectory(builtin)
endif()

if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  add_subdirectory(host/runner)
  add_dependencies(bpfhunt-harness bpfhunt-host)
  add_subdirectory(kernel/init)
endif()
