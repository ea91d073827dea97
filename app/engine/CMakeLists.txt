file(GLOB sources CONFIGURE_DEPENDS *.cpp project/*.cpp)
add_library(voxwright_engine STATIC ${sources})
target_link_libraries(voxwright_engine PUBLIC voxwright_classify voxwright_filters voxwright_view)

if(VOXWRIGHT_OPENGL)
    file(GLOB sources CONFIGURE_DEPENDS preview/*.cpp)
    add_library(voxwright_preview STATIC ${sources})
    target_link_libraries(voxwright_preview PUBLIC voxwright_engine voxwright_render)
endif()
