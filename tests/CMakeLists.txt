find_package(GTest REQUIRED)
include(GoogleTest)
find_package(DCMTK CONFIG REQUIRED)
find_library(STB stb REQUIRED)

file(GLOB support CONFIGURE_DEPENDS support/*.cpp)
add_library(voxwright_test_support STATIC ${support})
target_compile_definitions(voxwright_test_support PRIVATE VOXWRIGHT_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(voxwright_test_support PUBLIC voxwright_document GTest::gmock PRIVATE DCMTK::dcmdata)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS core/*.cpp filters/*.cpp classify/*.cpp render/*.cpp app/cli/*.cpp
     app/document/*.cpp)
add_executable(voxwright-tests ${sources})
target_link_libraries(voxwright-tests PRIVATE voxwright_test_support GTest::gmock_main ${STB})
add_dependencies(voxwright-tests voxwright-cli)
gtest_discover_tests(voxwright-tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES PROPERTIES TIMEOUT 600)
