add_subdirectory(render)
add_subdirectory(figures)

# All of the command but main(), so that tests can link it.
file(GLOB sources CONFIGURE_DEPENDS cli/*.c record/*.c scene/*.c studio/*.c)
add_library(flinch_app STATIC ${sources})
flinch_configure_source(flinch_app)
target_include_directories(flinch_app PUBLIC . ../io) # io/json is header-only
target_compile_definitions(flinch_app PUBLIC _XOPEN_SOURCE=700)
target_link_libraries(flinch_app PUBLIC flinch_bench flinch_io flinch_engines flinch_mannequin flinch_render PkgConfig::JANSSON)
find_package(Threads REQUIRED)
target_link_libraries(flinch_app PRIVATE Threads::Threads)
if(FLINCH_BUILD_STUDIO)
    add_subdirectory(studio/window)
endif()

add_executable(flinch_command main.c)
flinch_configure_source(flinch_command)
target_link_libraries(flinch_command PRIVATE flinch_app)
set_target_properties(flinch_command PROPERTIES OUTPUT_NAME flinch RUNTIME_OUTPUT_DIRECTORY ${flinch_BINARY_DIR})
