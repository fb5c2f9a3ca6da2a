# The man page, which the program writes from its own tables, and completion for bash and zsh.
include(GNUInstallDirs)
if(NOT CMAKE_CROSSCOMPILING)
  add_custom_command(TARGET aerodock POST_BUILD COMMAND aerodock manual > aerodock.1
                     BYPRODUCTS aerodock.1)
  install(FILES ${PROJECT_BINARY_DIR}/aerodock.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1
          COMPONENT manual)
endif()
install(FILES completion/aerodock.bash RENAME aerodock
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions COMPONENT manual)
install(FILES completion/_aerodock DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/site-functions
        COMPONENT manual)
