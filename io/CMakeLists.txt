find_package(PkgConfig REQUIRED)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET GLOBAL jansson)
pkg_check_modules(ASSIMP REQUIRED IMPORTED_TARGET GLOBAL assimp)
find_package(meshoptimizer CONFIG REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(flinch_io ${sources})
add_library(flinch::io ALIAS flinch_io)
flinch_configure_source(flinch_io)
target_include_directories(flinch_io PRIVATE .)
target_compile_definitions(flinch_io PRIVATE _XOPEN_SOURCE=700)
target_link_libraries(flinch_io
    PUBLIC flinch
    PRIVATE PkgConfig::JANSSON PkgConfig::ASSIMP meshoptimizer::meshoptimizer)
