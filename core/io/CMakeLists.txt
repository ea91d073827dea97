find_package(DCMTK CONFIG REQUIRED)
find_package(ZLIB REQUIRED)
# Teem's own CMake config is broken.
find_library(TEEM teem REQUIRED)
find_library(STB stb REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(voxwright_io STATIC ${sources})
target_link_libraries(voxwright_io PUBLIC voxwright_core nlohmann_json::nlohmann_json
  PRIVATE ${TEEM} ${STB} ZLIB::ZLIB DCMTK::dcmdata DCMTK::dcmjpeg DCMTK::dcmjpls)
