# Static, so that it starts quickly and no dynamic loader is ever involved.
add_executable(bpfhunt-host Imports.cpp Runner.cpp Sandbox.cpp Shadow.cpp)
target_compile_options(bpfhunt-host PRIVATE
  -fno-exceptions -fno-sanitize=all -fno-omit-frame-pointer)
target_link_options(bpfhunt-host PRIVATE -static -fno-sanitize=all)
set_target_properties(bpfhunt-host PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/bpfhunt)
