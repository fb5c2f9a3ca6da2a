# Each bench/NAME.c is the program bench_NAME, which bench/run builds and times. It may have
# a NAME_lanes.c.
file(GLOB drivers CONFIGURE_DEPENDS *.c)
list(FILTER drivers EXCLUDE REGEX "_lanes\\.c$")
foreach(source ${drivers})
  get_filename_component(name ${source} NAME_WE)
  file(GLOB wide ${name}_lanes.c)
  add_executable(bench_${name})
  aerodock_add_sources(bench_${name} ${source} ${wide})
  target_include_directories(bench_${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  if(name STREQUAL features) # it times the public API
    target_link_libraries(bench_${name} PRIVATE aerodock_shared OpenMP::OpenMP_C)
  else()
    target_link_libraries(bench_${name} PRIVATE aerodock_library)
  endif()
endforeach()
