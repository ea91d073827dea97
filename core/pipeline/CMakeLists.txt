add_library(voxwright_pipeline STATIC
  chain.cpp length.cpp parameter.cpp recipe_file.cpp region.cpp runner.cpp step.cpp step_text.cpp transfer.cpp)
target_link_libraries(voxwright_pipeline PUBLIC voxwright_compute voxwright_io)
