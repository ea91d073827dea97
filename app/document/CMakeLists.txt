file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(voxwright_document STATIC ${sources})
target_link_libraries(voxwright_document PUBLIC voxwright_engine voxwright_render)
