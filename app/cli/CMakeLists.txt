find_package(CLI11 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/(cluster|precompile|render|without_mpi|without_opengl)\\.cpp$")
add_executable(voxwright-cli ${sources})
target_compile_definitions(voxwright-cli PRIVATE VOXWRIGHT_VERSION="${PROJECT_VERSION}")
target_link_libraries(voxwright-cli PRIVATE voxwright_engine CLI11::CLI11)

if(VOXWRIGHT_OPENGL)
    target_sources(voxwright-cli PRIVATE precompile.cpp render.cpp)
    target_link_libraries(voxwright-cli PRIVATE voxwright_preview)
else()
    target_sources(voxwright-cli PRIVATE without_opengl.cpp)
endif()

if(VOXWRIGHT_MPI)
    set(MPI_CXX_SKIP_MPICXX ON)
    find_package(MPI REQUIRED COMPONENTS CXX)
    target_sources(voxwright-cli PRIVATE cluster.cpp)
    target_link_libraries(voxwright-cli PRIVATE MPI::MPI_CXX)
else()
    target_sources(voxwright-cli PRIVATE without_mpi.cpp)
endif()

if(VOXWRIGHT_TESTS)
    # So that the compiler and the linter see them in the usual build too.
    add_library(voxwright_cli_without OBJECT without_mpi.cpp without_opengl.cpp)
    target_link_libraries(voxwright_cli_without PRIVATE voxwright_engine)
endif()
