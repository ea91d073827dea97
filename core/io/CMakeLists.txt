find_package(DCMTK CONFIG REQUIRED)
find_library(ISAL isal REQUIRED)
find_package(TIFF 4.5 REQUIRED)
find_library(OPENJPEG openjp2 REQUIRED)
find_path(OPENJPEG_INCLUDE openjpeg.h PATH_SUFFIXES openjpeg-2.5 openjpeg-2.6 REQUIRED)
find_library(NIFTI nifti2 REQUIRED)
find_path(NIFTI_INCLUDE nifti2_io.h PATH_SUFFIXES nifti REQUIRED)
# Teem's own CMake config is broken.
find_library(TEEM teem REQUIRED)
find_library(STB stb REQUIRED)
find_library(BLOSC blosc REQUIRED)
find_library(ZSTD zstd REQUIRED)
find_package(pugixml REQUIRED)
# libzip's own CMake config needs its command-line tools.
find_library(ZIP zip REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(voxwright_io STATIC ${sources})
set_source_files_properties(dicom_seg/seg_dataset.cpp PROPERTIES
  COMPILE_DEFINITIONS VOXWRIGHT_VERSION="${PROJECT_VERSION}")
target_include_directories(voxwright_io SYSTEM PRIVATE ${OPENJPEG_INCLUDE} ${NIFTI_INCLUDE})
target_link_libraries(voxwright_io PUBLIC voxwright_core nlohmann_json::nlohmann_json
  PRIVATE ${TEEM} ${STB} ${OPENJPEG} ${NIFTI} TIFF::TIFF ${ISAL} ${BLOSC} ${ZSTD} ${ZIP} pugixml::pugixml
          DCMTK::dcmdata DCMTK::dcmjpeg DCMTK::dcmjpls DCMTK::dcmseg)
