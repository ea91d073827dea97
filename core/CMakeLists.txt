file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(voxwright_core STATIC ${sources})
target_include_directories(voxwright_core PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(voxwright_core PUBLIC fmt::fmt Threads::Threads)
voxwright_embed(voxwright_core ${PROJECT_SOURCE_DIR}/shaders/* ${PROJECT_SOURCE_DIR}/resources/*)

add_subdirectory(io)
add_subdirectory(compute)
add_subdirectory(pipeline)
