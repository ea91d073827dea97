find_package(GTest REQUIRED)
include(GoogleTest)
find_package(DCMTK CONFIG REQUIRED)
find_library(STB stb REQUIRED)

file(GLOB support CONFIGURE_DEPENDS support/*.cpp)
add_library(voxwright_test_support STATIC ${support})
target_compile_definitions(voxwright_test_support PRIVATE VOXWRIGHT_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_include_directories(voxwright_test_support SYSTEM PRIVATE ${OPENJPEG_INCLUDE})
target_link_libraries(voxwright_test_support PUBLIC voxwright_session GTest::gmock PRIVATE DCMTK::dcmdata ${STB})

# Every build compiles it, but only one with Clang's sanitizers can link it.
add_library(voxwright_fuzz_target OBJECT fuzz/parsers.cpp)
target_link_libraries(voxwright_fuzz_target PUBLIC voxwright_test_support)
if(VOXWRIGHT_SANITIZE MATCHES "fuzzer")
  add_executable(voxwright-fuzz)
  target_link_libraries(voxwright-fuzz PRIVATE voxwright_fuzz_target -fsanitize=fuzzer)
endif()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS core/*.cpp filters/*.cpp classify/*.cpp render/*.cpp app/cli/*.cpp
     app/engine/*.cpp app/session/*.cpp app/library/*.cpp)
# Each sanitizer gets only the tests that it is for, since the rest would double the time to build.
if(VOXWRIGHT_SANITIZE STREQUAL "thread")
  list(FILTER sources INCLUDE REGEX "/app/session/")
elseif(VOXWRIGHT_SANITIZE)
  list(FILTER sources INCLUDE REGEX "/core/io/|/stored_files_test")
endif()
add_executable(voxwright-tests ${sources})
target_link_libraries(voxwright-tests PRIVATE voxwright_test_support GTest::gmock_main ${STB})
if(NOT VOXWRIGHT_SANITIZE)
  add_dependencies(voxwright-tests voxwright-cli)
  target_link_libraries(voxwright-tests PRIVATE voxwright_library)
  # So that the compiler and the linter see it. scripts/check-install builds it as a user would.
  add_executable(count_particles ${PROJECT_SOURCE_DIR}/examples/count_particles/main.cpp)
  target_link_libraries(count_particles PRIVATE voxwright_library)
endif()
gtest_discover_tests(voxwright-tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES PROPERTIES TIMEOUT 600)

if(VOXWRIGHT_PYTHON)
  add_test(NAME Python COMMAND ${Python_EXECUTABLE} -m pytest -q -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR}/python)
  set_tests_properties(Python PROPERTIES COST 100 ENVIRONMENT_MODIFICATION
                       "PYTHONPATH=set:${PROJECT_BINARY_DIR}/python;PATH=path_list_prepend:${PROJECT_BINARY_DIR}/bin")
endif()

if(VOXWRIGHT_WINDOW)
  find_package(Qt6 REQUIRED COMPONENTS Test)
  file(GLOB sources CONFIGURE_DEPENDS app/window/*.cpp)
  add_executable(voxwright-window-tests ${sources})
  target_link_libraries(voxwright-window-tests PRIVATE voxwright_test_support voxwright_window Qt6::Test)
  # Qt's offscreen platform cannot host OpenGL, so these get a display of their own.
  set_property(TARGET voxwright-window-tests PROPERTY CROSSCOMPILING_EMULATOR
               xvfb-run --auto-servernum "--server-args=-screen 0 1600x1000x24")
  gtest_discover_tests(voxwright-window-tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
                       PROPERTIES TIMEOUT 2400 RUN_SERIAL ON LABELS window)

  add_test(NAME Installed COMMAND ${PROJECT_SOURCE_DIR}/scripts/check-install)

  add_executable(voxwright-latency benchmarks/latency.cpp)
  target_link_libraries(voxwright-latency PRIVATE voxwright_window Qt6::Test)
endif()
