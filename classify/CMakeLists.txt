file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(voxwright_classify STATIC ${sources})
target_link_libraries(voxwright_classify PUBLIC voxwright_filters)
