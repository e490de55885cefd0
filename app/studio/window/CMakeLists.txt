find_package(PkgConfig REQUIRED)
pkg_check_modules(FLINCH_WINDOW REQUIRED IMPORTED_TARGET sdl2 imgui fontconfig x11)

# Built apart for its language and its libraries, and then put into flinch_app, which it both uses and serves.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(flinch_window OBJECT ${sources})
flinch_configure_source(flinch_window)
target_link_libraries(flinch_window PRIVATE flinch_render PkgConfig::FLINCH_WINDOW)
target_sources(flinch_app PRIVATE $<TARGET_OBJECTS:flinch_window>)
target_link_libraries(flinch_app PRIVATE PkgConfig::FLINCH_WINDOW ${CMAKE_DL_LIBS})
set_source_files_properties(../../cli/studio.c TARGET_DIRECTORY flinch_app PROPERTIES COMPILE_DEFINITIONS FLINCH_HAS_STUDIO)
