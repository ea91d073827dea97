add_library(voxwright_classify STATIC
  adaboost.cpp features.cpp model_file.cpp painted.cpp prediction.cpp steps.cpp)
target_link_libraries(voxwright_classify PUBLIC voxwright_pipeline)
