find_package(GTest REQUIRED)

# One program for each folder of unit/, so that one part can be tested alone.
# Test code is not optimised: compiling it costs more than running it.
add_library(bpfhunt-test-headers OBJECT ${PROJECT_BINARY_DIR}/Empty.cpp)
target_compile_options(bpfhunt-test-headers PRIVATE -O0)
target_link_libraries(bpfhunt-test-headers PRIVATE GTest::gmock_main)
target_precompile_headers(bpfhunt-test-headers PRIVATE
  ${BPFHUNT_COMMON_HEADERS} <gtest/gtest.h> <gmock/gmock.h>)

file(GLOB parts CONFIGURE_DEPENDS LIST_DIRECTORIES true
     RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/unit unit/*)
list(FILTER parts EXCLUDE REGEX "\\.")
foreach(part IN LISTS parts)
  file(GLOB sources CONFIGURE_DEPENDS unit/${part}/*.cpp)
  add_executable(test-${part} ${sources})
  target_compile_options(test-${part} PRIVATE -O0)
  target_link_libraries(test-${part} PRIVATE bpfhunt-fuzzers GTest::gmock_main)
  target_precompile_headers(test-${part} REUSE_FROM bpfhunt-test-headers)
  add_test(NAME unit-${part} COMMAND test-${part})
  set_tests_properties(unit-${part} PROPERTIES ENVIRONMENT
    "BPFHUNT_SOURCE_DIR=${PROJECT_SOURCE_DIR};BPFHUNT_SHARED_DIR=${BPFHUNT_SHARED_DIR}")
endforeach()

# The functions that relocate are not exported from the shared libbpf.
find_library(BPFHUNT_STATIC_LIBBPF libbpf.a REQUIRED)
target_link_libraries(test-loader PRIVATE
  "$<LINK_LIBRARY:WHOLE_ARCHIVE,${BPFHUNT_STATIC_LIBBPF}>" elf z)

find_program(BPFHUNT_LIT NAMES lit.py lit REQUIRED
  HINTS ${LLVM_INSTALL_PREFIX}/build/utils/lit ${LLVM_TOOLS_BINARY_DIR})
find_package(Python3 REQUIRED COMPONENTS Interpreter)

# build/bin/run-lit test/lit/AREA runs some of the lit tests.
configure_file(run-lit.in ${PROJECT_BINARY_DIR}/bin/run-lit @ONLY
  FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE
                   WORLD_READ WORLD_EXECUTE)
add_test(NAME lit COMMAND ${PROJECT_BINARY_DIR}/bin/run-lit ${CMAKE_CURRENT_SOURCE_DIR}/lit)

add_subdirectory(fuzz)
