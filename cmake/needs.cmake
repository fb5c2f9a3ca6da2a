# Gathers every system package that is missing, so that one message can name them all.

# aerodock_need(VARIABLE PACKAGE): Debian's PACKAGE is missing unless a search has set VARIABLE.
function(aerodock_need variable package)
  if(NOT ${variable})
    set_property(GLOBAL APPEND PROPERTY aerodock_missing ${package})
  endif()
  set_property(GLOBAL APPEND PROPERTY aerodock_needed ${package})
endfunction()

# aerodock_need_modules(TARGET MODULE=PACKAGE...) links TARGET to pkg-config's modules.
function(aerodock_need_modules target)
  aerodock_need(PKG_CONFIG_FOUND pkg-config)
  foreach(pair ${ARGN})
    string(REGEX MATCH "(.+)=(.+)" pair ${pair})
    set(module ${CMAKE_MATCH_1})
    set(package ${CMAKE_MATCH_2})
    if(PKG_CONFIG_FOUND)
      pkg_check_modules(${module} QUIET IMPORTED_TARGET ${module})
    endif()
    aerodock_need(${module}_FOUND ${package})
    target_link_libraries(${target} PUBLIC PkgConfig::${module})
  endforeach()
endfunction()

function(aerodock_check_needs)
  get_property(missing GLOBAL PROPERTY aerodock_missing)
  if(missing)
    list(REMOVE_DUPLICATES missing)
    list(JOIN missing " " missing)
    message(FATAL_ERROR "aerodock needs system packages that are not installed. On Debian or "
                        "Ubuntu, run this and then try again:\n  sudo apt-get install ${missing}\n")
  endif()
endfunction()
