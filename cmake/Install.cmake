# What `cmake --install` and the Debian package hold.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
set(packaging ${PROJECT_SOURCE_DIR}/packaging)
set(share ${CMAKE_INSTALL_DATADIR})

install(TARGETS voxwright-cli)
install(TARGETS voxwright_library EXPORT Voxwright INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY app/library/include/ TYPE INCLUDE)
install(EXPORT Voxwright NAMESPACE Voxwright:: FILE VoxwrightConfig.cmake
        DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/Voxwright)
write_basic_package_version_file(VoxwrightConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/VoxwrightConfigVersion.cmake DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/Voxwright)

install(DIRECTORY docs examples DESTINATION ${share}/doc/voxwright)
install(DIRECTORY tests/examples DESTINATION ${share}/doc/voxwright/tests)
install(FILES README.md CHANGELOG.md CONTRIBUTING.md LICENSE DESTINATION ${share}/doc/voxwright)
install(FILES ${packaging}/copyright DESTINATION ${share}/doc/voxwright)
install(FILES ${packaging}/completion.bash DESTINATION ${share}/bash-completion/completions RENAME voxwright-cli)
install(FILES ${packaging}/completion.zsh DESTINATION ${share}/zsh/vendor-completions RENAME _voxwright-cli)
install(CODE "execute_process(COMMAND \"$<TARGET_FILE:voxwright-cli>\" manual
  OUTPUT_FILE \"${PROJECT_BINARY_DIR}/voxwright-cli.1\" COMMAND_ERROR_IS_FATAL ANY)")
install(FILES ${PROJECT_BINARY_DIR}/voxwright-cli.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)

if(VOXWRIGHT_WINDOW)
  install(TARGETS voxwright)
  install(FILES ${packaging}/voxwright.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
  install(FILES ${packaging}/completion.bash DESTINATION ${share}/bash-completion/completions RENAME voxwright)
  install(FILES ${packaging}/voxwright.desktop DESTINATION ${share}/applications)
  install(FILES ${packaging}/voxwright.svg DESTINATION ${share}/icons/hicolor/scalable/apps)
  install(FILES ${packaging}/voxwright.xml DESTINATION ${share}/mime/packages)
  install(CODE "if(NOT EXISTS \"${PROJECT_BINARY_DIR}/sample/sample.nrrd\")
    execute_process(COMMAND python3 \"${PROJECT_SOURCE_DIR}/scripts/make_sample.py\" \"${PROJECT_BINARY_DIR}/sample\"
      COMMAND_ERROR_IS_FATAL ANY)
  endif()")
  install(FILES ${PROJECT_BINARY_DIR}/sample/sample.nrrd DESTINATION ${share}/voxwright)
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME voxwright)
set(CPACK_PACKAGE_CONTACT "The Voxwright authors")
set(CPACK_PACKAGE_DESCRIPTION "Explores volumes in 3D, filters and segments them, and trains a classifier
from a few painted voxels, all live on the GPU, or else on the CPU.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
# What is loaded at run time, so that no program's list of libraries shows it.
set(CPACK_DEBIAN_PACKAGE_DEPENDS
    "pocl-opencl-icd | opencl-icd, libegl-mesa0, libglx-mesa0, libgl1-mesa-dri, qt6-qpa-plugins, qt6-wayland, fonts-dejavu-core")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS ffmpeg)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "openmpi-bin, nvidia-opencl-icd")
include(CPack)
