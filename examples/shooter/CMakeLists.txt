if(NOT TARGET flinch::jolt_sdk)
    return()
endif()
enable_language(CXX)
find_package(PkgConfig REQUIRED)
pkg_check_modules(SHOOTER REQUIRED IMPORTED_TARGET sdl2 epoxy)

add_executable(example_shooter arena.cpp enemy.cpp gait.cpp main.cpp melee.cpp view.cpp)
target_compile_definitions(example_shooter PRIVATE SHOOTER_CLIPS="${CMAKE_CURRENT_SOURCE_DIR}/../clips")
set_target_properties(example_shooter PROPERTIES CXX_STANDARD 17 CXX_EXTENSIONS OFF)
target_link_libraries(example_shooter PRIVATE
    flinch::flinch flinch::io flinch::jolt flinch::jolt_sdk PkgConfig::SHOOTER)

add_test(NAME example_shooter
    COMMAND xvfb-run --auto-servernum "--server-args=-screen 0 1280x720x24 -noreset"
        $<TARGET_FILE:example_shooter> ${MANNEQUIN} --self-play shooter.bmp combo.bmp)
# Mesa keeps memory until the process ends.
set_tests_properties(example_shooter PROPERTIES RESOURCE_LOCK display
    ENVIRONMENT "SDL_VIDEODRIVER=x11;ASAN_OPTIONS=detect_leaks=0")
