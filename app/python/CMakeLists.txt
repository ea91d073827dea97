find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)
nanobind_build_library(nanobind-static)
set_target_properties(nanobind-static PROPERTIES SYSTEM ON UNITY_BUILD OFF)
target_compile_options(nanobind-static PRIVATE -w)

add_library(voxwright_binding OBJECT binding.cpp)
set_target_properties(voxwright_binding PROPERTIES CXX_VISIBILITY_PRESET hidden)
target_compile_definitions(voxwright_binding PRIVATE VOXWRIGHT_VERSION="${PROJECT_VERSION}")
target_include_directories(voxwright_binding PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(voxwright_binding PUBLIC nanobind-static)

# The whole package is put together here, so that tests can import it and pip can copy it.
set(package ${PROJECT_BINARY_DIR}/python/voxwright)
add_custom_target(voxwright_python ALL)

# One module for each way of drawing, since one that links OpenGL cannot load without it.
foreach(variant without_opengl with_opengl)
  if(TARGET voxwright_api_${variant})
    set(module voxwright_python_${variant})
    nanobind_add_module(${module} NB_STATIC)
    set_target_properties(${module} PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package}/_${variant})
    target_link_libraries(${module} PRIVATE voxwright_binding voxwright_api voxwright_api_${variant})
    target_link_options(${module} PRIVATE LINKER:--exclude-libs,ALL)
    file(WRITE ${package}/_${variant}/__init__.py "")
    add_dependencies(voxwright_python ${module})
  endif()
endforeach()

file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/voxwright voxwright/*.py voxwright/py.typed)
foreach(source IN LISTS sources)
  configure_file(voxwright/${source} ${package}/${source} COPYONLY)
endforeach()

# DCMTK reads its dictionaries from files, which a wheel must bring along with the library.
file(GLOB dictionaries /usr/share/libdcmtk*/dicom.dic /usr/share/libdcmtk*/private.dic)
file(COPY ${dictionaries} DESTINATION ${package}/_dicom)

set(core ${package}/_without_opengl)
add_custom_command(
  OUTPUT ${package}/_steps.py ${package}/_steps.pyi ${core}/_core.pyi
  COMMAND ${Python_EXECUTABLE} -m nanobind.stubgen --quiet -i ${core} -m _core -o ${core}/_core.pyi
  COMMAND ${CMAKE_COMMAND} -E env PYTHONPATH=${core} ${Python_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/write_steps.py ${package}
  DEPENDS voxwright_python_without_opengl write_steps.py
  COMMENT "Writing a Python function for each step"
  VERBATIM)
target_sources(voxwright_python PRIVATE ${package}/_steps.py)

if(SKBUILD)
  install(DIRECTORY ${package} DESTINATION . PATTERN __pycache__ EXCLUDE)
endif()
