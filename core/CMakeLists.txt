add_library(voxwright_core STATIC grid.cpp histogram.cpp statistics.cpp text.cpp volume.cpp voxel_type.cpp)
target_include_directories(voxwright_core PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(voxwright_core PUBLIC fmt::fmt Threads::Threads)
voxwright_embed(voxwright_core ${PROJECT_SOURCE_DIR}/shaders/* ${PROJECT_SOURCE_DIR}/resources/*)

add_subdirectory(io)
add_subdirectory(compute)
add_subdirectory(pipeline)
