# Clang's lexer and formatter, by path: its CMake package would link the shared
# libLLVM.
set(clang_libraries)
foreach(name Format ToolingInclusions ToolingCore Rewrite Lex Basic)
  find_library(BPFHUNT_CLANG_${name} libclang${name}.a REQUIRED
    PATHS ${LLVM_LIBRARY_DIR} NO_DEFAULT_PATH)
  list(APPEND clang_libraries ${BPFHUNT_CLANG_${name}})
endforeach()

bpfhunt_library(bpfhunt-reducers
  LINKS bpfhunt-generators ${clang_libraries} LLVMFrontendOpenMP)
