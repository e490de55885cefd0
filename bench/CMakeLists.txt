# The workloads of `flinch bench`.
find_package(Threads REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(flinch_bench STATIC ${sources})
flinch_configure_source(flinch_bench)
target_include_directories(flinch_bench PUBLIC .)
target_compile_definitions(flinch_bench PRIVATE _XOPEN_SOURCE=700)
target_link_libraries(flinch_bench PUBLIC flinch flinch_engines flinch_io Threads::Threads)
