# The Python package links these parts too. It needs both ways of drawing, so that it loads without OpenGL.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(voxwright_api OBJECT ${sources})
target_link_libraries(voxwright_api PUBLIC voxwright_engine)
add_library(voxwright_api_without_opengl OBJECT drawing/without_opengl.cpp)
target_link_libraries(voxwright_api_without_opengl PUBLIC voxwright_engine)
set(drawing voxwright_api_without_opengl)
if(VOXWRIGHT_OPENGL)
  add_library(voxwright_api_with_opengl OBJECT drawing/with_opengl.cpp)
  target_link_libraries(voxwright_api_with_opengl PUBLIC voxwright_preview)
  set(drawing voxwright_api_with_opengl)
endif()
set_target_properties(voxwright_api ${drawing} PROPERTIES CXX_VISIBILITY_PRESET hidden)

add_library(voxwright_library SHARED)
set_target_properties(voxwright_library PROPERTIES OUTPUT_NAME voxwright EXPORT_NAME voxwright
  VERSION ${PROJECT_VERSION} SOVERSION 0)
target_compile_features(voxwright_library PUBLIC cxx_std_20)
target_include_directories(voxwright_library PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(voxwright_library PRIVATE voxwright_api ${drawing})
# Nothing but the public header's own symbols leaves it.
target_link_options(voxwright_library PRIVATE LINKER:--exclude-libs,ALL LINKER:--no-undefined)
