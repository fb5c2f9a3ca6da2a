# Chooses the library behind src/nn/matmul.h and src/nn/convolution.h.
include(CMakeDependentOption)
string(REGEX MATCH "x86_64|AMD64" is_x86 "${CMAKE_SYSTEM_PROCESSOR}")
cmake_dependent_option(AERODOCK_ONEDNN "Multiply matrices with oneDNN, not OpenBLAS" ON is_x86 OFF)

if(AERODOCK_ONEDNN)
  # Debian's CMake package for oneDNN asks for OpenCL's headers, which the CPU engine does not need.
  find_path(ONEDNN_INCLUDE_DIR dnnl.h)
  find_library(ONEDNN_LIBRARY dnnl)
  aerodock_need(ONEDNN_LIBRARY libdnnl-dev)
  target_sources(aerodock_library PRIVATE src/nn/matmul_onednn.c src/nn/convolution_onednn.c)
  target_include_directories(aerodock_library SYSTEM PRIVATE ${ONEDNN_INCLUDE_DIR})
  target_link_libraries(aerodock_library PUBLIC ${ONEDNN_LIBRARY})
else()
  aerodock_need_modules(aerodock_library openblas=libopenblas-dev)
  target_sources(aerodock_library PRIVATE src/nn/matmul_openblas.c src/nn/convolution_matmul.c)
endif()

# Training repeats exactly only on one type of CPU in any case, so its kernels may fuse multiply-adds.
set_source_files_properties(src/nn/kernels_lanes.c src/nn/sparse_lanes.c
                            PROPERTIES COMPILE_OPTIONS -ffp-contract=fast)
if(is_x86)
  set_source_files_properties(src/nn/direct_avx2.c src/nn/tiled_avx2.c PROPERTIES COMPILE_OPTIONS
                              "-mavx2;-mfma;-ffp-contract=fast")
  set_source_files_properties(src/nn/sparse_bf16.c PROPERTIES COMPILE_OPTIONS
                              "-mavx512bf16;-mavx512bw;-mavx512dq;-mbmi;-mpopcnt")
endif()
