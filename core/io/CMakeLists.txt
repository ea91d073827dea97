find_package(DCMTK CONFIG REQUIRED)
find_package(ZLIB REQUIRED)
# Teem's own CMake config is broken.
find_library(TEEM teem REQUIRED)
find_library(STB stb REQUIRED)

add_library(voxwright_io STATIC
  csv.cpp mesh_file.cpp segments.cpp dicom_frames.cpp dicom_reader.cpp dicom_series.cpp files.cpp formats.cpp gzip.cpp nrrd_header.cpp nrrd_reader.cpp
  nrrd_writer.cpp own_format.cpp png.cpp teem.cpp)
target_link_libraries(voxwright_io PUBLIC voxwright_core nlohmann_json::nlohmann_json
  PRIVATE ${TEEM} ${STB} ZLIB::ZLIB DCMTK::dcmdata DCMTK::dcmjpeg DCMTK::dcmjpls)
