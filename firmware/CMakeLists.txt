# libaerodock_flight.a. It needs nothing but a C compiler, so this folder also builds on its own,
# or under a firmware project's add_subdirectory(). Vendors' toolchains lag by years, so it asks for
# no more than CMake 3.18 and C11, in this folder and in the headers that it includes.
cmake_minimum_required(VERSION 3.18...4.4)
project(aerodock_flight LANGUAGES C)

get_filename_component(root .. ABSOLUTE)
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(aerodock_flight STATIC ${sources})
target_include_directories(aerodock_flight PUBLIC ${root}/include PRIVATE ${root}/src)
set_target_properties(aerodock_flight PROPERTIES C_STANDARD 11)
# The first two keep the simulator's bits and keep libm out. Exported data and the callers' state
# are declared as plain words, which needs the third. The rest keep any runtime library out.
target_compile_options(aerodock_flight PRIVATE -ffp-contract=off -fno-math-errno
  -fno-strict-aliasing -O2 -ffreestanding -fno-stack-protector -ffunction-sections -fno-sanitize=all)
if(CMAKE_C_COMPILER_ID MATCHES Clang) # masks combine with & and |, at one lane too
  target_compile_options(aerodock_flight PRIVATE -Wno-bitwise-instead-of-logical)
endif()

include(GNUInstallDirs)
install(TARGETS aerodock_flight)
install(FILES ${root}/include/aerodock/flight.h DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/aerodock)
