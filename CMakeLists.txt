cmake_minimum_required(VERSION 3.25)

if(NOT DEFINED CMAKE_CXX_COMPILER AND NOT DEFINED ENV{CXX})
  find_program(CMAKE_CXX_COMPILER clang++-22 REQUIRED)
  find_program(CMAKE_C_COMPILER clang-22 REQUIRED)
endif()
project(bpfhunt VERSION 0.1.0 LANGUAGES C CXX)

set(BPFHUNT_SHARED_DIR "" CACHE PATH
    "Test inputs that live outside the project; tests that need them are skipped when unset")
option(BPFHUNT_TESTS "Build the tests" ON)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
if(NOT CMAKE_BUILD_TYPE)
  # Optimised, with assertions: a harness that is wrong should stop.
  add_compile_options(-O2)
endif()
add_compile_options(-Wall -Wextra -Wno-unused-parameter
                    -Wno-missing-field-initializers)

include(cmake/Libraries.cmake)

add_subdirectory(harness)
add_subdirectory(generators)
add_subdirectory(reducers)
add_subdirectory(triage)
add_subdirectory(fuzzers)
add_subdirectory(cli)

if(BPFHUNT_TESTS)
  enable_testing()
  add_subdirectory(test)
endif()
add_subdirectory(benchmarks)

include(cmake/Install.cmake)
