# The language and floating-point settings of every target, tests too.
function(flinch_configure target)
    set_target_properties(${target} PROPERTIES
        C_STANDARD 17 C_EXTENSIONS OFF CXX_STANDARD 17 CXX_EXTENSIONS OFF
        C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden POSITION_INDEPENDENT_CODE ON)
    # Outside the core, only the header-only helpers of src/base may be included from here.
    target_include_directories(${target} PRIVATE ${flinch_SOURCE_DIR}/src)
    if(NOT MSVC)
        # Fused multiply-adds would make results differ between processors.
        target_compile_options(${target} PRIVATE -ffp-contract=off -fno-math-errno)
    endif()
endfunction()

# The same, with the strict warnings that the source is held to.
function(flinch_configure_source target)
    flinch_configure(${target})
    if(NOT MSVC)
        target_compile_options(${target} PRIVATE
            -Wall -Wextra -Wpedantic -Wconversion -Wno-sign-conversion -Wshadow -Wvla -Wundef -Wformat=2
            $<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes -Wmissing-prototypes>
            $<$<BOOL:${FLINCH_WERROR}>:-Werror>)
    endif()
    if(MINGW)
        # Its isfinite macro narrows a double in a branch that is never taken.
        target_compile_options(${target} PRIVATE -Wno-float-conversion)
    endif()
endfunction()

# Compiles a file into the target, as embedded_NAME and embedded_NAME_size. Any more arguments make the file.
function(flinch_embed target name file)
    set(script ${flinch_SOURCE_DIR}/cmake/embed.cmake)
    add_custom_command(OUTPUT embedded_${name}.c DEPENDS ${file} ${ARGN} ${script} VERBATIM
        COMMAND ${CMAKE_COMMAND} -DNAME=${name} -DFROM=${file} -DTO=embedded_${name}.c -P ${script})
    target_sources(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/embedded_${name}.c)
endfunction()
