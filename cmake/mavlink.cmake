# The MAVLink headers, generated into the build folder by the pinned pymavlink. Its generator needs
# only Python's own library. The ardupilotmega dialect holds all of common, which PX4 speaks.
set(mavlink_folder ${CMAKE_BINARY_DIR}/generated/mavlink)
set(pin ${CMAKE_SOURCE_DIR}/scripts/mavlink-requirements.txt)
if(SKBUILD) # pip has installed it from pyproject.toml, into an environment that has no pip
  set(PYTHON ${Python_EXECUTABLE})
  execute_process(COMMAND ${PYTHON} -c "import pymavlink; print(pymavlink.__path__[0], end='/..')"
                  OUTPUT_VARIABLE generator COMMAND_ERROR_IS_FATAL ANY)
else()
  find_program(PYTHON python3 REQUIRED)
  set(generator ${CMAKE_BINARY_DIR}/pymavlink)
  set(install_generator COMMAND ${CMAKE_COMMAND} -E env PIP_ROOT_USER_ACTION=ignore
    ${PYTHON} -m pip install --quiet --disable-pip-version-check --no-deps --no-compile --upgrade
    --target ${generator} --requirement ${pin})
endif()
add_custom_command(
  OUTPUT ${mavlink_folder}/ardupilotmega/mavlink.h
  ${install_generator}
  COMMAND ${CMAKE_COMMAND} -E env PYTHONPATH=${generator}
    ${PYTHON} -m pymavlink.tools.mavgen --lang C --wire-protocol 2.0 --no-validate
    --output ${mavlink_folder} ${generator}/pymavlink/dialects/v20/ardupilotmega.xml
    > ${CMAKE_BINARY_DIR}/mavgen.log
  DEPENDS ${pin}
  COMMENT "Generating the MAVLink headers")
add_custom_target(mavlink_headers DEPENDS ${mavlink_folder}/ardupilotmega/mavlink.h)
add_dependencies(aerodock_library mavlink_headers)
# Only the sources that speak MAVLink see them.
file(GLOB speakers CONFIGURE_DEPENDS src/link/*.c src/cli/onboard*.c src/cli/sitl*.c)
set_source_files_properties(${speakers} PROPERTIES
  COMPILE_OPTIONS "-isystem;${CMAKE_BINARY_DIR}/generated;-Wno-address-of-packed-member")
