# libaerodock.so, which exports include/aerodock/aerodock.h and nothing else, and what is installed.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

file(GLOB api_sources CONFIGURE_DEPENDS src/api/*.c src/environment/*.c)
add_library(aerodock_shared SHARED)
aerodock_add_sources(aerodock_shared ${api_sources})
target_link_libraries(aerodock_shared PRIVATE aerodock_library)
target_link_options(aerodock_shared PRIVATE LINKER:--no-undefined)
target_include_directories(aerodock_shared INTERFACE $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
set_target_properties(aerodock_shared PROPERTIES OUTPUT_NAME aerodock EXPORT_NAME aerodock)

# A compiler that is newer than the system keeps its libgomp where the loader does not look.
list(GET OpenMP_C_LIBRARIES 0 runtime)
file(REAL_PATH ${runtime} runtime)
cmake_path(GET runtime PARENT_PATH runtime)
if(NOT runtime MATCHES "^(/usr)?/lib(64|/${CMAKE_LIBRARY_ARCHITECTURE})?$")
  set_property(TARGET aerodock aerodock_shared APPEND PROPERTY BUILD_RPATH ${runtime})
  set_property(TARGET aerodock aerodock_shared APPEND PROPERTY INSTALL_RPATH ${runtime})
endif()

if(SKBUILD) # a wheel, which cannot hold the links of a versioned library
  get_property(needed GLOBAL PROPERTY aerodock_needed)
  list(FILTER needed INCLUDE REGEX "-dev$")
  list(JOIN needed " " needed)
  file(WRITE ${CMAKE_BINARY_DIR}/system-packages.txt "${needed}\n")
  install(TARGETS aerodock DESTINATION ${SKBUILD_SCRIPTS_DIR} COMPONENT python)
  install(TARGETS aerodock_shared DESTINATION aerodock COMPONENT python)
  install(FILES ${CMAKE_BINARY_DIR}/system-packages.txt DESTINATION aerodock COMPONENT python)
  return()
endif()

# Before 1.0, each minor version may change the ABI.
set_target_properties(aerodock_shared PROPERTIES VERSION ${PROJECT_VERSION}
                      SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/aerodock)
install(TARGETS aerodock)
install(TARGETS aerodock_shared EXPORT aerodock)
install(DIRECTORY include/aerodock TYPE INCLUDE)
install(EXPORT aerodock NAMESPACE aerodock:: FILE aerodock-config.cmake DESTINATION ${package_folder})
write_basic_package_version_file(aerodock-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${CMAKE_BINARY_DIR}/aerodock-config-version.cmake DESTINATION ${package_folder})

# Its paths are from its own folder, so it holds under any `cmake --install --prefix`.
file(RELATIVE_PATH to_include ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/aerodock.pc.in aerodock.pc @ONLY)
install(FILES ${CMAKE_BINARY_DIR}/aerodock.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
