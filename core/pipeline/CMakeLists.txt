add_library(voxwright_pipeline STATIC length.cpp parameter.cpp runner.cpp step.cpp step_text.cpp transfer.cpp)
target_link_libraries(voxwright_pipeline PUBLIC voxwright_compute voxwright_io)
