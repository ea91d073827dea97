cmake_minimum_required(VERSION 3.25)
project(Voxwright VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "Look inside CT, MR and micro-CT scans")

option(VOXWRIGHT_OPENGL "Build the renderer, which needs OpenGL, GLEW, EGL and Dear ImGui" ON)
option(VOXWRIGHT_WINDOW "Build the window, which needs Qt" ON)
option(VOXWRIGHT_TESTS "Build the tests" ON)
set(VOXWRIGHT_SANITIZE "" CACHE STRING "What to pass to -fsanitize, such as thread")

include(cmake/Settings.cmake)
include(cmake/Embed.cmake)

# From the bottom layer up.
add_subdirectory(core)
add_subdirectory(filters)
add_subdirectory(classify)
add_subdirectory(render)
add_subdirectory(app/engine)
add_subdirectory(app/session)
add_subdirectory(app/library)
add_subdirectory(app/cli)
if(VOXWRIGHT_WINDOW)
  add_subdirectory(app/window)
endif()
include(cmake/Install.cmake)
if(VOXWRIGHT_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
