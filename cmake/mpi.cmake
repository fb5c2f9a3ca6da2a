# MPI is optional, and is linked only into a module that the program loads under a launcher.
option(AERODOCK_MPI "Spread campaigns over MPI's ranks, if MPI is installed" ON)
if(AERODOCK_MPI)
  find_package(MPI COMPONENTS C)
endif()
if(AERODOCK_MPI AND MPI_C_FOUND)
  add_library(aerodock_mpi MODULE src/cli/mpi/module.c)
  set_target_properties(aerodock_mpi PROPERTIES PREFIX "" OUTPUT_NAME aerodock-mpi
                                                INSTALL_RPATH_USE_LINK_PATH ON)
  target_link_libraries(aerodock_mpi PRIVATE MPI::MPI_C)
  add_dependencies(aerodock aerodock_mpi)
  install(TARGETS aerodock_mpi DESTINATION lib/aerodock)
endif()
