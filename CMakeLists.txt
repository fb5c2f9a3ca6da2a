cmake_minimum_required(VERSION 4.4)
project(aerodock VERSION 0.1.0 LANGUAGES C)

if(CMAKE_C_COMPILER_ID STREQUAL GNU AND CMAKE_C_COMPILER_VERSION VERSION_LESS 16)
  message(FATAL_ERROR "aerodock needs GCC 16 or later, and ${CMAKE_C_COMPILER} is version "
                      "${CMAKE_C_COMPILER_VERSION}. Name another in CC, as in:\n"
                      "  CC=gcc-16 make CMAKE_FLAGS=--fresh\n")
endif()

option(AERODOCK_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(AERODOCK_FUZZ "Build the fuzz targets, with Clang's libFuzzer and sanitizers" OFF)
option(AERODOCK_WERROR "Treat warnings as errors" OFF)
option(AERODOCK_TESTS "Build the tests and benchmarks" ON)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 23)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_FLAGS_RELEASE "-O2 -g1")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# The command and the shared library are linked from the same objects. Calls between hidden
# functions are inlined and made directly, as they are in a program.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)

# Without contraction into fused multiply-adds, every lane width and CPU gives the same bits.
add_compile_options(-ffp-contract=off -fno-math-errno -Wall -Wextra -Wshadow -Wno-psabi)
# Masks are joined with & and | at every width, one lane included.
add_compile_options($<$<C_COMPILER_ID:Clang>:-Wno-bitwise-instead-of-logical>)
add_compile_definitions(_GNU_SOURCE AD_VERSION="${PROJECT_VERSION}")
include_directories(include src)
add_link_options(LINKER:--build-id) # a campaign resumes only under the build that began it
if(AERODOCK_WERROR)
  add_compile_options(-Werror -Wno-error=deprecated-declarations)
endif()
if(AERODOCK_SANITIZE)
  add_compile_options(-O1 -fsanitize=address,undefined -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
endif()

include(cmake/embed.cmake)
include(cmake/lanes.cmake)
include(cmake/needs.cmake)
find_package(PkgConfig)
find_package(OpenMP REQUIRED)

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS src/*.c)
list(FILTER library_sources EXCLUDE REGEX "/src/(cli|api|environment)/|/src/nn/(matmul|convolution)_")
# FFmpeg is optional. Only its headers are used here: its libraries are loaded at run time.
pkg_check_modules(FFMPEG libavdevice)
if(FFMPEG_FOUND)
  list(FILTER library_sources EXCLUDE REGEX "/video_absent.c")
  include_directories(SYSTEM ${FFMPEG_INCLUDE_DIRS})
  link_libraries(${CMAKE_DL_LIBS})
else()
  list(FILTER library_sources EXCLUDE REGEX "/video_ffmpeg.c")
endif()
add_library(aerodock_library STATIC)
set_target_properties(aerodock_library PROPERTIES OUTPUT_NAME aerodock)
aerodock_add_sources(aerodock_library ${library_sources})
aerodock_need_modules(aerodock_library yaml-0.1=libyaml-dev jansson=libjansson-dev
  nlopt=libnlopt-dev zlib=zlib1g-dev apriltag=libapriltag-dev expat=libexpat1-dev
  libexif=libexif-dev libjpeg=libjpeg-dev libpng=libpng-dev)
find_library(CSV_LIBRARY csv)
aerodock_need(CSV_LIBRARY libcsv-dev)
target_link_libraries(aerodock_library PUBLIC OpenMP::OpenMP_C ${CSV_LIBRARY} m)
include(cmake/matmul.cmake)

file(GLOB assets CONFIGURE_DEPENDS presets/*.yaml models/* src/report/web/* src/files/openfoam/*)
list(FILTER assets EXCLUDE REGEX "\\.md$")
find_path(THREE three.min.js PATHS /usr/share/javascript/three)
aerodock_need(THREE libjs-three)
aerodock_check_needs()
set(three_additions controls/OrbitControls lines/LineSegmentsGeometry lines/LineGeometry
  lines/LineMaterial lines/LineSegments2 lines/Line2)
list(TRANSFORM three_additions REPLACE ".+" "${THREE}/examples/js/\\0.js")
aerodock_embed(aerodock_library ${assets} ${THREE}/three.min.js ${three_additions})

file(GLOB command_sources CONFIGURE_DEPENDS src/cli/*.c)
add_executable(aerodock ${command_sources})
target_link_libraries(aerodock PRIVATE aerodock_library)
include(cmake/mavlink.cmake)
include(cmake/mpi.cmake)
include(cmake/manual.cmake)
include(cmake/api.cmake)
add_subdirectory(firmware)

if(AERODOCK_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()
