# Compiles text files into a target, where core/embedded.hpp finds them by their path in the source tree.
function(voxwright_embed target)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${ARGN})
  list(TRANSFORM files PREPEND ${PROJECT_SOURCE_DIR}/ OUTPUT_VARIABLE paths)
  set(output ${CMAKE_CURRENT_BINARY_DIR}/embedded_files.cpp)
  set(script ${PROJECT_SOURCE_DIR}/cmake/WriteEmbedded.cmake)
  add_custom_command(
    OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} "-DFILES=${files}" -DOUTPUT=${output} -P ${script}
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
    DEPENDS ${paths} ${script}
    COMMENT "Embedding shaders and resources"
    VERBATIM)
  target_sources(${target} PRIVATE ${output})
  # So that a change to a kernel compiles nothing else.
  set_source_files_properties(${output} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()
