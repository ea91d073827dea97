file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(voxwright_core STATIC ${sources})
target_include_directories(voxwright_core PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(voxwright_core PUBLIC fmt::fmt glm::glm Threads::Threads)
# Like a std::array, a GLM vector then takes any index type and has structured bindings. compMin is experimental.
target_compile_definitions(voxwright_core PUBLIC GLM_FORCE_SIZE_T_LENGTH GLM_FORCE_XYZW_ONLY GLM_ENABLE_EXPERIMENTAL)
voxwright_embed(voxwright_core ${PROJECT_SOURCE_DIR}/shaders/* ${PROJECT_SOURCE_DIR}/resources/*)

add_subdirectory(io)
add_subdirectory(compute)
add_subdirectory(pipeline)
