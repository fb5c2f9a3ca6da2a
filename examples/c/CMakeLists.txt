cmake_minimum_required(VERSION 4.4)
project(fly LANGUAGES C)

find_package(aerodock 0.1 REQUIRED)
add_executable(fly fly.c)
target_link_libraries(fly PRIVATE aerodock::aerodock)
