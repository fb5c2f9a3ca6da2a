# Bare-metal programs for QEMU, which scripts/check_flight.py builds and runs: one replay for each
# scenario that it has exported into SCENARIOS. They link no C library.
cmake_minimum_required(VERSION 4.4)
project(aerodock_replay LANGUAGES C)
set(CMAKE_ASM_COMPILER_TARGET ${CMAKE_C_COMPILER_TARGET})
set(CMAKE_ASM_FLAGS ${CMAKE_C_FLAGS})
enable_language(ASM)

add_compile_options(-O2 -ffreestanding -Wall -Wextra -Wshadow -Werror)
add_subdirectory(../../../firmware firmware)

add_library(board OBJECT ../replay.c semihosting.c memory.c ${CMAKE_SYSTEM_PROCESSOR}.S)
target_link_libraries(board PUBLIC aerodock_flight)
set(origin_cortex-m4f 0)
set(origin_aarch64 0x40200000)
set(CMAKE_C_LINK_EXECUTABLE "ld.lld-22 --defsym=origin=${origin_${CMAKE_SYSTEM_PROCESSOR}} \
-T \"${CMAKE_CURRENT_SOURCE_DIR}/board.ld\" <OBJECTS> <LINK_LIBRARIES> -o <TARGET>")

file(GLOB scenarios CONFIGURE_DEPENDS ${SCENARIOS}/*.c)
foreach(source ${scenarios})
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE board aerodock_flight)
endforeach()

file(GLOB examples ../../../examples/firmware/*.c)
add_library(examples OBJECT ${examples})
target_link_libraries(examples PRIVATE aerodock_flight)
