# A toolchain file for AArch64 with no operating system. It uses Clang, unless you add
# -DCMAKE_C_COMPILER=aarch64-linux-gnu-gcc.
set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
if(NOT CMAKE_C_COMPILER)
  set(CMAKE_C_COMPILER clang)
endif()
set(CMAKE_C_COMPILER_TARGET aarch64-none-elf)
# While the MMU is off, an unaligned access faults.
set(CMAKE_C_FLAGS_INIT "-mstrict-align")
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
