pkg_check_modules(EPOXY REQUIRED IMPORTED_TARGET epoxy)
find_program(GLSLANG glslangValidator REQUIRED)
find_program(SPIRV_CROSS spirv-cross REQUIRED)

# Mesa cannot run HLSL, so it runs a translation.
set(compile_hlsl ${GLSLANG} -V -D -I${flinch_SOURCE_DIR}/shaders ${CMAKE_CURRENT_SOURCE_DIR}/probe.hlsl)
add_test(NAME shaders_hlsl_vertex COMMAND ${compile_hlsl} -S vert -e vertex -o vertex.spv)
add_test(NAME shaders_hlsl_pixel COMMAND ${compile_hlsl} -S frag -e pixel -o pixel.spv)
add_test(NAME shaders_hlsl_translation
    COMMAND ${SPIRV_CROSS} vertex.spv --version 330 --no-es --no-420pack-extension --output translated.glsl
        --rename-interface-variable out 0 position --rename-interface-variable out 1 normal
        --rename-interface-variable out 2 tangent --rename-interface-variable out 3 pixel_normal)

add_executable(shaders_dent_test dent_test.c)
flinch_configure(shaders_dent_test)
target_compile_definitions(shaders_dent_test PRIVATE FLINCH_SOURCE_DIR="${flinch_SOURCE_DIR}")
target_link_libraries(shaders_dent_test PRIVATE flinch_test_support PkgConfig::EPOXY)
add_test(NAME shaders_dent_test COMMAND shaders_dent_test)

set_tests_properties(shaders_hlsl_vertex PROPERTIES FIXTURES_SETUP spirv)
set_tests_properties(shaders_hlsl_translation PROPERTIES FIXTURES_REQUIRED spirv FIXTURES_SETUP translation)
set_tests_properties(shaders_dent_test PROPERTIES FIXTURES_REQUIRED translation)
# Mesa keeps memory until the process ends.
set_tests_properties(shaders_dent_test PROPERTIES ENVIRONMENT ASAN_OPTIONS=detect_leaks=0)
