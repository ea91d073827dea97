file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(voxwright_engine STATIC ${sources})
target_link_libraries(voxwright_engine PUBLIC voxwright_classify voxwright_filters)

file(GLOB sources CONFIGURE_DEPENDS project/*.cpp preview/*.cpp)
add_library(voxwright_preview STATIC ${sources})
target_link_libraries(voxwright_preview PUBLIC voxwright_engine voxwright_render)
