add_executable(reference reference.c)
target_link_libraries(reference PRIVATE aerodock_library)
