# The worker behind `--toolchain builtin`. It needs the static libraries of
# clang and LLVM; without them the rest of bpfhunt builds and works.

# Clang's own CMake package would link the shared libLLVM.
set(libraries)
foreach(name FrontendTool Frontend CodeGen Driver Options Serialization Parse
        Sema Analysis AnalysisLifetimeSafety APINotes AST ASTMatchers Edit Lex
        Basic Support Rewrite RewriteFrontend ExtractAPI InstallAPI Index
        CrossTU StaticAnalyzerFrontend StaticAnalyzerCheckers StaticAnalyzerCore
        Format ToolingCore ToolingInclusions)
  list(APPEND libraries ${LLVM_LIBRARY_DIR}/libclang${name}.a)
endforeach()
set(needed ${libraries} ${LLVM_TOOLS_BINARY_DIR}/clang
    ${LLVM_INSTALL_PREFIX}/include/clang/Frontend/CompilerInstance.h)
if(TARGET Polly)
  list(APPEND needed ${LLVM_LIBRARY_DIR}/libPolly.a)
endif()
foreach(file IN LISTS needed)
  if(NOT EXISTS ${file})
    message(STATUS "Not building --toolchain builtin: ${file} is missing")
    return()
  endif()
endforeach()

add_executable(bpfhunt-worker Clang.cpp IRTools.cpp Main.cpp MCTools.cpp)
set_target_properties(bpfhunt-worker PROPERTIES OUTPUT_NAME worker
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/bpfhunt)
# Optimised in every build type: the linker takes these files' copies of inline
# functions for all of LLVM.
target_compile_options(bpfhunt-worker PRIVATE -O2 -fno-rtti -fno-exceptions)
target_compile_definitions(bpfhunt-worker PRIVATE
  $<$<NOT:$<BOOL:${LLVM_ENABLE_ASSERTIONS}>>:NDEBUG>)
llvm_map_components_to_libnames(components
  BPFCodeGen BPFAsmParser BPFDesc BPFDisassembler BPFInfo Coverage Extensions FrontendDriver
  FrontendHLSL FrontendOpenMP IRReader LTO Option Passes Plugins TextAPIBinaryReader
  WindowsDriver)
target_link_libraries(bpfhunt-worker PRIVATE
  "$<LINK_GROUP:RESCAN,${libraries}>" ${components})
target_link_options(bpfhunt-worker PRIVATE -no-pie -static-libstdc++ LINKER:-z,now)

if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  find_package(Python3 REQUIRED COMPONENTS Interpreter)
  set(table ${PROJECT_BINARY_DIR}/lib/bpfhunt/worker.functions)
  add_custom_command(OUTPUT ${table} DEPENDS bpfhunt-worker functions.py
    COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/functions.py
            ${LLVM_TOOLS_BINARY_DIR} ${LLVM_LIBRARY_DIR}
            $<TARGET_FILE:bpfhunt-worker> ${table}
    COMMENT "Listing the functions of the backend" VERBATIM)
  add_custom_target(bpfhunt-functions DEPENDS ${table})
  add_dependencies(bpfhunt-harness bpfhunt-functions)
endif()

add_dependencies(bpfhunt-harness bpfhunt-worker)
set_property(SOURCE ../Toolchain.cpp TARGET_DIRECTORY bpfhunt-harness
  APPEND PROPERTY COMPILE_DEFINITIONS
  BPFHUNT_BUILTIN_CLANG="${LLVM_TOOLS_BINARY_DIR}/clang")
