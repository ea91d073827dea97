find_package(Qt6 REQUIRED COMPONENTS Widgets OpenGLWidgets)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
add_library(voxwright_window STATIC ${sources})
target_compile_definitions(voxwright_window PUBLIC QT_NO_KEYWORDS VOXWRIGHT_VERSION="${PROJECT_VERSION}")
target_link_libraries(voxwright_window PUBLIC voxwright_session Qt6::Widgets Qt6::OpenGLWidgets)

add_executable(voxwright main.cpp)
target_link_libraries(voxwright PRIVATE voxwright_window)
