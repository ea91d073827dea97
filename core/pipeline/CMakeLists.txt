file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(voxwright_pipeline STATIC ${sources})
target_link_libraries(voxwright_pipeline PUBLIC voxwright_compute voxwright_io)
