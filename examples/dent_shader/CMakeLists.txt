find_package(PkgConfig REQUIRED)
pkg_check_modules(DENT_SHADER REQUIRED IMPORTED_TARGET epoxy)

add_executable(example_dent_shader main.c)
target_compile_definitions(example_dent_shader PRIVATE FLINCH_SHADER_DIR="${FLINCH_SHADER_DIR}")
target_link_libraries(example_dent_shader PRIVATE flinch::flinch PkgConfig::DENT_SHADER m)

add_test(NAME example_dent_shader COMMAND example_dent_shader)
# Mesa keeps memory until the process ends.
set_tests_properties(example_dent_shader PROPERTIES ENVIRONMENT ASAN_OPTIONS=detect_leaks=0)
