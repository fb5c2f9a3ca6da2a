add_executable(reference reference.c)
target_link_libraries(reference PRIVATE aerodock_library)

file(GLOB recorders CONFIGURE_DEPENDS record*.c)
add_executable(record ${recorders})
target_link_libraries(record PRIVATE aerodock_library)
