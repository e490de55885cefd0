pkg_check_modules(EPOXY REQUIRED IMPORTED_TARGET epoxy)
find_program(GLSLANG glslangValidator REQUIRED)
find_program(SPIRV_CROSS spirv-cross REQUIRED)

add_executable(shaders_dent_test dent_test.c)
flinch_configure(shaders_dent_test)
target_compile_definitions(shaders_dent_test PRIVATE FLINCH_SOURCE_DIR="${flinch_SOURCE_DIR}")
target_link_libraries(shaders_dent_test PRIVATE flinch_test_support PkgConfig::EPOXY)
add_test(NAME shaders_dent_test COMMAND shaders_dent_test)

foreach(language hlsl vulkan)
    add_test(NAME shaders_${language}_test COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/translated_test.sh
        $<TARGET_FILE:shaders_dent_test> ${language})
endforeach()

# Mesa keeps memory until the process ends.
set_tests_properties(shaders_dent_test shaders_hlsl_test shaders_vulkan_test
    PROPERTIES ENVIRONMENT ASAN_OPTIONS=detect_leaks=0)
