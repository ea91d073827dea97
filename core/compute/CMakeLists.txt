file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(voxwright_compute STATIC ${sources})
target_link_libraries(voxwright_compute PUBLIC voxwright_core PRIVATE OpenCL::OpenCL)
