find_library(BPFHUNT_LIBBPF bpf REQUIRED)
find_library(BPFHUNT_Z3 z3 REQUIRED)
find_package(ZLIB REQUIRED)

bpfhunt_library(bpfhunt-harness
  EXCLUDE "^(toolchain/builtin|toolchain/preload|machines/host/runner|machines/kernel/init)/"
  LINKS LLVMSupport LLVMObject LLVMDebugInfoDWARF LLVMDemangle LLVMAsmParser
        LLVMCore LLVMMCDisassembler LLVMBPFDisassembler LLVMBPFDesc LLVMBPFInfo
        LLVMAnalysis ${BPFHUNT_Z3} ${BPFHUNT_LIBBPF} Threads::Threads ZLIB::ZLIB)

# Preloaded into the compiler under test. It is plain C and never sanitized, so
# that it brings no runtime of its own.
add_library(bpfhunt-preload MODULE
  toolchain/preload/Coverage.c toolchain/preload/Server.c toolchain/preload/Snapshot.c toolchain/preload/WarmUp.c toolchain/preload/Stacks.c)
set_target_properties(bpfhunt-preload PROPERTIES
  OUTPUT_NAME preload PREFIX "" C_VISIBILITY_PRESET hidden
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/bpfhunt)
target_compile_definitions(bpfhunt-preload PRIVATE _GNU_SOURCE)
target_compile_options(bpfhunt-preload PRIVATE -fno-sanitize=all)
target_link_options(bpfhunt-preload PRIVATE -fno-sanitize=all)
target_link_libraries(bpfhunt-preload PRIVATE ${CMAKE_DL_LIBS})
add_dependencies(bpfhunt-harness bpfhunt-preload)

add_executable(bpfhunt-supervise toolchain/process/Supervise.c)
set_target_properties(bpfhunt-supervise PROPERTIES
  OUTPUT_NAME supervise RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/bpfhunt)
target_compile_definitions(bpfhunt-supervise PRIVATE _GNU_SOURCE)
add_dependencies(bpfhunt-harness bpfhunt-supervise)

add_executable(bpfhunt-link-objects toolchain/linker/LinkObjects.c)
set_target_properties(bpfhunt-link-objects PROPERTIES
  OUTPUT_NAME link-objects RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/bpfhunt)
target_link_libraries(bpfhunt-link-objects PRIVATE ${BPFHUNT_LIBBPF})
add_dependencies(bpfhunt-harness bpfhunt-link-objects)

option(BPFHUNT_BUILTIN "Link LLVM into a worker, for --toolchain builtin" ON)
if(BPFHUNT_BUILTIN)
  add_subdirectory(toolchain/builtin)
endif()

if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  add_subdirectory(machines/host/runner)
  add_dependencies(bpfhunt-harness bpfhunt-host)
  add_subdirectory(machines/kernel/init)
endif()
