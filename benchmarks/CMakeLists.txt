# One program, benchmark-NAME, for each NAME.cpp. None is built by default.
find_package(benchmark QUIET)
if(NOT benchmark_FOUND)
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS sources)
  get_filename_component(name ${source} NAME_WE)
  string(TOLOWER ${name} name)
  add_executable(benchmark-${name} EXCLUDE_FROM_ALL ${source})
  target_link_libraries(benchmark-${name} PRIVATE
    bpfhunt-fuzzers benchmark::benchmark_main)
endforeach()
