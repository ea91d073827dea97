find_package(Eigen3 REQUIRED NO_MODULE)
find_package(nanoflann REQUIRED)
find_package(OpenMesh REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(voxwright_filters STATIC ${sources})
target_link_libraries(voxwright_filters PUBLIC voxwright_pipeline PRIVATE Eigen3::Eigen nanoflann::nanoflann OpenMeshCore OpenMeshTools)
