find_package(CLI11 REQUIRED)
set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI REQUIRED COMPONENTS CXX)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(voxwright-cli ${sources})
target_compile_definitions(voxwright-cli PRIVATE VOXWRIGHT_VERSION="${PROJECT_VERSION}")
target_link_libraries(voxwright-cli PRIVATE voxwright_preview CLI11::CLI11 MPI::MPI_CXX)
