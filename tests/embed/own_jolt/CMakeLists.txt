# A game with a Jolt target of its own. Run by .ci/stages/own-jolt.
cmake_minimum_required(VERSION 3.21)
project(game LANGUAGES C CXX)
get_filename_component(checkout ../../.. ABSOLUTE)

include(${checkout}/cmake/FlinchJolt.cmake)
flinch_import_jolt(${JOLT_PREFIX}/lib ${JOLT_PREFIX}/include)
add_library(games_jolt INTERFACE)
target_link_libraries(games_jolt INTERFACE flinch::jolt_sdk)
if(DOUBLE)
    target_compile_definitions(games_jolt INTERFACE
        JPH_DOUBLE_PRECISION JPH_ENABLE_ASSERTS JPH_DEBUG_RENDERER JPH_PROFILE_ENABLED JPH_OBJECT_LAYER_BITS=32)
endif()

set(FLINCH_JOLT_TARGET games_jolt)
add_subdirectory(${checkout} flinch)
add_subdirectory(${checkout}/app/mannequin mannequin)

find_package(PkgConfig REQUIRED)
pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
file(GLOB helpers ${checkout}/tests/physics/conformance/*.c ${checkout}/tests/support/check.c)
add_executable(attach_test ${checkout}/tests/physics/attach_test.cpp ${helpers})
target_include_directories(attach_test PRIVATE ${checkout}/src ${checkout}/tests)
target_link_libraries(attach_test PRIVATE flinch::jolt flinch_mannequin games_jolt PkgConfig::CMOCKA)
enable_testing()
add_test(NAME attach_test COMMAND attach_test)
