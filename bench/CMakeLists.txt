# Each bench/NAME.c is the program bench_NAME, which bench/run builds and times.
file(GLOB drivers CONFIGURE_DEPENDS *.c)
foreach(source ${drivers})
  get_filename_component(name ${source} NAME_WE)
  add_executable(bench_${name} ${source})
  target_include_directories(bench_${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(bench_${name} PRIVATE aerodock_library)
endforeach()
