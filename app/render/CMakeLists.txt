find_package(PkgConfig REQUIRED)
pkg_check_modules(RENDER REQUIRED IMPORTED_TARGET epoxy stb cgif)
find_file(FLINCH_FONT DejaVuSans.ttf PATHS /usr/share/fonts PATH_SUFFIXES truetype/dejavu TTF REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(flinch_render STATIC ${sources})
flinch_configure_source(flinch_render)
target_compile_definitions(flinch_render PRIVATE _POSIX_C_SOURCE=200809L)
target_include_directories(flinch_render PUBLIC ..)
target_link_libraries(flinch_render PUBLIC flinch PkgConfig::RENDER)

function(embed name file)
    set(script ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake)
    add_custom_command(OUTPUT embedded_${name}.c DEPENDS ${file} ${script} VERBATIM
        COMMAND ${CMAKE_COMMAND} -DNAME=${name} -DFROM=${file} -DTO=embedded_${name}.c -P ${script})
    target_sources(flinch_render PRIVATE embedded_${name}.c)
endfunction()

embed(font ${FLINCH_FONT})
file(GLOB shaders CONFIGURE_DEPENDS glsl/*.glsl ${flinch_SOURCE_DIR}/shaders/flinch_dent.glsl)
foreach(shader IN LISTS shaders)
    get_filename_component(name ${shader} NAME_WE)
    embed(${name} ${shader})
endforeach()
