# The plain values that a scene file stores. They need no OpenGL.
set(view_sources blending.cpp camera.cpp clip_handles.cpp colour.cpp foreign_presets.cpp layout.cpp look.cpp
    look_json.cpp measurement.cpp presets.cpp slice_controls.cpp slice_frame.cpp transfer_function.cpp view.cpp)
add_library(voxwright_view STATIC ${view_sources})
target_link_libraries(voxwright_view PUBLIC voxwright_io)

if(NOT VOXWRIGHT_OPENGL)
  return()
endif()

find_package(OpenGL REQUIRED COMPONENTS OpenGL EGL GLX)
find_package(GLEW REQUIRED)
find_library(IMGUI imgui REQUIRED)
find_library(STB stb REQUIRED)
find_path(IMGUI_INCLUDE imgui.h PATH_SUFFIXES imgui REQUIRED)

file(GLOB_RECURSE sources RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS *.cpp)
list(REMOVE_ITEM sources ${view_sources})
add_library(voxwright_render STATIC ${sources})
target_include_directories(voxwright_render SYSTEM PRIVATE ${IMGUI_INCLUDE})
target_compile_definitions(voxwright_render PUBLIC GLEW_NO_GLU PRIVATE EGL_NO_X11)
target_link_libraries(voxwright_render PUBLIC voxwright_view voxwright_compute
  PRIVATE GLEW::GLEW OpenGL::OpenGL OpenGL::EGL OpenGL::GLX OpenCL::OpenCL ${IMGUI} ${STB} ${CMAKE_DL_LIBS})
