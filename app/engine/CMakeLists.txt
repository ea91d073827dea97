file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(voxwright_engine STATIC ${sources})
target_link_libraries(voxwright_engine PUBLIC voxwright_classify voxwright_filters)
