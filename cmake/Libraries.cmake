# Finds LLVM and defines how each code folder becomes a library.

find_package(LLVM 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22)
find_package(Threads REQUIRED)

find_program(BPFHUNT_LLD ld.lld HINTS ${LLVM_TOOLS_BINARY_DIR})
if(BPFHUNT_LLD AND CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  add_link_options(--ld-path=${BPFHUNT_LLD})
endif()
add_link_options(LINKER:--gc-sections LINKER:--as-needed)

include_directories(${PROJECT_SOURCE_DIR})
include_directories(SYSTEM ${LLVM_INCLUDE_DIRS})

# The standard and LLVM headers that nearly every file reads, compiled once.
set(BPFHUNT_COMMON_HEADERS
  <algorithm> <array> <atomic> <bitset> <chrono> <deque> <functional> <map>
  <memory> <mutex> <optional> <set> <string> <thread> <unordered_map>
  <variant> <vector>
  <llvm/ADT/ArrayRef.h> <llvm/ADT/DenseMap.h> <llvm/ADT/DenseSet.h>
  <llvm/ADT/STLExtras.h> <llvm/ADT/SmallString.h> <llvm/ADT/StringExtras.h>
  <llvm/ADT/StringMap.h> <llvm/ADT/StringRef.h> <llvm/ADT/Twine.h>
  <llvm/Support/Endian.h> <llvm/Support/Error.h> <llvm/Support/FileSystem.h>
  <llvm/Support/FormatVariadic.h> <llvm/Support/JSON.h>
  <llvm/Support/MemoryBuffer.h> <llvm/Support/Path.h> <llvm/Support/Regex.h>
  <llvm/Support/raw_ostream.h>)
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/Empty.cpp CONTENT "")
add_library(bpfhunt-headers OBJECT ${PROJECT_BINARY_DIR}/Empty.cpp)
target_precompile_headers(bpfhunt-headers PRIVATE ${BPFHUNT_COMMON_HEADERS})

# bpfhunt_library(NAME [EXCLUDE regex] LINKS ...)
# A static library of every .cpp file below the current folder.
function(bpfhunt_library name)
  cmake_parse_arguments(ARG "" "EXCLUDE" "LINKS" ${ARGN})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
  if(ARG_EXCLUDE)
    list(FILTER sources EXCLUDE REGEX ${ARG_EXCLUDE})
  endif()
  add_library(${name} STATIC ${sources} ${PROJECT_BINARY_DIR}/Empty.cpp)
  target_link_libraries(${name} PUBLIC ${ARG_LINKS})
  target_precompile_headers(${name} REUSE_FROM bpfhunt-headers)
endfunction()
