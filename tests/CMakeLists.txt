pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

# Each tests/<folder>/test_*.c is one program, for the code in src/<folder>.
file(GLOB unit_tests CONFIGURE_DEPENDS */test_*.c)
foreach(source ${unit_tests})
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_include_directories(${name} PRIVATE .)
  target_link_libraries(${name} PRIVATE aerodock_library PkgConfig::CMOCKA)
  add_test(NAME ${name} COMMAND ${name})
endforeach()
target_link_libraries(test_api PRIVATE aerodock_shared)
add_subdirectory(embedded)
add_subdirectory(fuzz)
