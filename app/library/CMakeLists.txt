file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(voxwright_library SHARED ${sources})
set_target_properties(voxwright_library PROPERTIES OUTPUT_NAME voxwright EXPORT_NAME voxwright
  VERSION ${PROJECT_VERSION} SOVERSION 0 CXX_VISIBILITY_PRESET hidden)
target_compile_features(voxwright_library PUBLIC cxx_std_20)
target_include_directories(voxwright_library PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(voxwright_library PRIVATE voxwright_engine)
# Nothing but the public header's own symbols leaves it.
target_link_options(voxwright_library PRIVATE LINKER:--exclude-libs,ALL LINKER:--no-undefined)
