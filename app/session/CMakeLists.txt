find_package(Boost CONFIG REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(voxwright_session STATIC ${sources})
target_link_libraries(voxwright_session PUBLIC voxwright_preview Boost::headers)
