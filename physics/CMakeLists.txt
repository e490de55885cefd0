# flinch_engines links whichever back ends are built.
add_library(flinch_engines INTERFACE)

function(flinch_add_back_end name)
    file(GLOB sources CONFIGURE_DEPENDS ${name}/*.c ${name}/*.cpp)
    string(TOUPPER ${name} upper)
    add_library(flinch_${name} STATIC ${sources})
    add_library(flinch::${name} ALIAS flinch_${name})
    flinch_configure_source(flinch_${name})
    target_include_directories(flinch_${name} PRIVATE .)
    target_compile_definitions(flinch_${name} INTERFACE FLINCH_HAS_${upper})
    target_link_libraries(flinch_${name} PUBLIC flinch PRIVATE ${ARGN})
    target_link_libraries(flinch_engines INTERFACE flinch_${name})
endfunction()

if(FLINCH_BUILD_JOLT)
    if(NOT FLINCH_JOLT_TARGET)
        # A copy, away from conda's own C++ runtime, which would otherwise be loaded in place of the system's.
        configure_file(${FLINCH_JOLT_ROOT}/lib/libJolt.so ${flinch_BINARY_DIR}/jolt/libJolt.so COPYONLY)
        include(${flinch_SOURCE_DIR}/cmake/FlinchJolt.cmake)
        flinch_import_jolt(${flinch_BINARY_DIR}/jolt ${FLINCH_JOLT_ROOT}/include)
        set(FLINCH_JOLT_TARGET flinch::jolt_sdk)
    endif()
    flinch_add_back_end(jolt ${FLINCH_JOLT_TARGET})
    if(NOT MSVC)
        # Jolt's classes have no type information unless the game asked for it.
        target_compile_options(flinch_jolt PRIVATE -fno-exceptions $<$<NOT:$<BOOL:${CPP_RTTI_ENABLED}>>:-fno-rtti>)
    endif()
endif()
