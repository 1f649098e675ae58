# The only program of the guest, which has no libraries.
set(archives)
foreach(name bpf elf z zstd)
  find_library(BPFHUNT_STATIC_${name} lib${name}.a)
  if(NOT BPFHUNT_STATIC_${name})
    message(STATUS "Not building --kernel: lib${name}.a is missing")
    return()
  endif()
  list(APPEND archives ${BPFHUNT_STATIC_${name}})
endforeach()

add_executable(bpfhunt-guest-init Calls.c Init.c Load.c Repair.c Run.c)
set_target_properties(bpfhunt-guest-init PROPERTIES OUTPUT_NAME guest-init
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/bpfhunt)
target_compile_definitions(bpfhunt-guest-init PRIVATE _GNU_SOURCE)
target_compile_options(bpfhunt-guest-init PRIVATE -fno-sanitize=all)
target_link_options(bpfhunt-guest-init PRIVATE -static -s -fno-sanitize=all
  LINKER:--wrap=btf__load_vmlinux_btf,--wrap=btf__free)
target_link_libraries(bpfhunt-guest-init PRIVATE ${archives})
add_dependencies(bpfhunt-harness bpfhunt-guest-init)
