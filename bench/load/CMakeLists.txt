add_executable(load_bench load_bench.c)
flinch_configure_source(load_bench)
target_compile_definitions(load_bench PRIVATE _XOPEN_SOURCE=700)
target_link_libraries(load_bench PRIVATE flinch_io PkgConfig::ASSIMP)
