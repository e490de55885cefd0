# Builds in Flinch's tree, or by itself against an installed Flinch:
#   cmake -S examples -B build-examples -DCMAKE_PREFIX_PATH=PREFIX
cmake_minimum_required(VERSION 3.21)
project(flinch_examples LANGUAGES C)
if(PROJECT_IS_TOP_LEVEL)
    find_package(flinch REQUIRED COMPONENTS io ode)
    find_program(FLINCH_COMMAND flinch REQUIRED)
    enable_testing()
else()
    set(FLINCH_COMMAND flinch_command)
    set(FLINCH_SHADER_DIR ${flinch_SOURCE_DIR}/shaders)
endif()

# The examples take any character; this gives them one.
set(MANNEQUIN ${CMAKE_CURRENT_BINARY_DIR}/mannequin.glb)
add_custom_command(OUTPUT ${MANNEQUIN} DEPENDS ${FLINCH_COMMAND} mannequin.json VERBATIM
    COMMAND ${FLINCH_COMMAND} run ${CMAKE_CURRENT_SOURCE_DIR}/mannequin.json --bake ${MANNEQUIN})
add_custom_target(example_mannequin ALL DEPENDS ${MANNEQUIN})

# Each C file here is a whole program, and its test runs it with the mannequin's path.
file(GLOB programs CONFIGURE_DEPENDS *.c)
foreach(source IN LISTS programs)
    get_filename_component(name ${source} NAME_WE)
    add_executable(example_${name} ${source})
    target_link_libraries(example_${name} PRIVATE flinch::flinch flinch::io flinch::ode m)
    add_test(NAME example_${name} COMMAND example_${name} ${MANNEQUIN})
endforeach()

# One that needs more has a folder.
file(GLOB projects CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(project IN LISTS projects)
    get_filename_component(folder ${project} DIRECTORY)
    add_subdirectory(${folder})
endforeach()
