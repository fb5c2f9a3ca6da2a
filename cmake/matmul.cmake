# Chooses the library behind src/nn/matmul.h.
include(CMakeDependentOption)
string(REGEX MATCH "x86_64|AMD64" is_x86 "${CMAKE_SYSTEM_PROCESSOR}")
cmake_dependent_option(AERODOCK_ONEDNN "Multiply matrices with oneDNN, not OpenBLAS" ON is_x86 OFF)

if(AERODOCK_ONEDNN)
  # Debian's CMake package for oneDNN asks for OpenCL's headers, which the CPU engine does not need.
  find_path(ONEDNN_INCLUDE_DIR dnnl.h REQUIRED)
  find_library(ONEDNN_LIBRARY dnnl REQUIRED)
  target_sources(aerodock_library PRIVATE src/nn/matmul_onednn.c)
  target_include_directories(aerodock_library SYSTEM PRIVATE ${ONEDNN_INCLUDE_DIR})
  target_link_libraries(aerodock_library PUBLIC ${ONEDNN_LIBRARY})
else()
  pkg_check_modules(OPENBLAS REQUIRED IMPORTED_TARGET openblas)
  target_sources(aerodock_library PRIVATE src/nn/matmul_openblas.c)
  target_link_libraries(aerodock_library PUBLIC PkgConfig::OPENBLAS)
endif()
