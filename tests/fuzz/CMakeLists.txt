# scripts/fuzz turns this on. Otherwise the targets are only compiled, so that they keep up with the API.
option(FLINCH_FUZZ "Link the fuzz targets with libFuzzer" OFF)

file(GLOB sources CONFIGURE_DEPENDS *_fuzz.c)
foreach(source IN LISTS sources)
    get_filename_component(name ${source} NAME_WE)
    if(FLINCH_FUZZ)
        add_executable(${name} ${source})
        target_link_options(${name} PRIVATE -fsanitize=fuzzer)
    else()
        add_library(${name} OBJECT ${source})
    endif()
    flinch_configure(${name})
    target_link_libraries(${name} PRIVATE flinch_io flinch_mannequin)
endforeach()

add_executable(fuzz_seeds seeds.c)
flinch_configure(fuzz_seeds)
target_link_libraries(fuzz_seeds PRIVATE io_test_helpers)
