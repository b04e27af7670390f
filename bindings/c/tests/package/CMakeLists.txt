# Which requests find_package accepts, and a program whose link line the suite reads.
cmake_minimum_required(VERSION 3.19)
project(package C)
# On a Mac, CMake sets these itself.
set(CMAKE_SHARED_LIBRARY_RUNTIME_C_FLAG -Wl,-rpath,)
set(CMAKE_EXECUTABLE_RUNTIME_C_FLAG -Wl,-rpath,)
find_package(isogauss REQUIRED)
set(own ${isogauss_VERSION})

function(expect wanted)
  foreach(request ${ARGN})
    find_package(isogauss ${request} QUIET)
    if(NOT isogauss_FOUND EQUAL wanted)
      message(FATAL_ERROR "isogauss ${request}: found is ${isogauss_FOUND}")
    endif()
  endforeach()
endfunction()
expect(1 0.0.1 ${own} 0.0.1...${own} ${own}...<99)
expect(0 99 98...99 0.0.1...0.0.2 0.0.1...<${own})

add_executable(noise ../../../../examples/c/noise.c)
target_link_libraries(noise isogauss::isogauss)
