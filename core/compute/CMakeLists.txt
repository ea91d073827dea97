add_library(voxwright_compute STATIC
  block.cpp buffer_pool.cpp device.cpp device_list.cpp gaussian_taps.cpp map.cpp opencl.cpp program.cpp program_cache.cpp reduce.cpp
  scan.cpp separable.cpp stencil.cpp)
target_link_libraries(voxwright_compute PUBLIC voxwright_core PRIVATE OpenCL::OpenCL)
