find_package(OpenGL REQUIRED COMPONENTS OpenGL EGL GLX)
find_package(GLEW REQUIRED)
find_library(IMGUI imgui REQUIRED)
find_library(STB stb REQUIRED)
find_path(IMGUI_INCLUDE imgui.h PATH_SUFFIXES imgui REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(voxwright_render STATIC ${sources})
target_include_directories(voxwright_render SYSTEM PRIVATE ${IMGUI_INCLUDE})
target_compile_definitions(voxwright_render PUBLIC GLEW_NO_GLU PRIVATE EGL_NO_X11)
target_link_libraries(voxwright_render PUBLIC voxwright_compute
  PRIVATE voxwright_io GLEW::GLEW OpenGL::OpenGL OpenGL::EGL OpenGL::GLX OpenCL::OpenCL ${IMGUI} ${STB}
          ${CMAKE_DL_LIBS})
