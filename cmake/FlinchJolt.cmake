# Makes flinch::jolt_sdk: conda-forge's Jolt, with the defines that it was built with.
# Its own exported target adds those of a debug renderer and a profiler that the library lacks.
function(flinch_import_jolt library_dir include_dir)
    if(TARGET flinch::jolt_sdk)
        return()
    endif()
    add_library(flinch::jolt_sdk SHARED IMPORTED GLOBAL)
    set(defines JPH_SHARED_LIBRARY JPH_NO_DEBUG JPH_CROSS_PLATFORM_DETERMINISTIC JPH_OBJECT_STREAM
        JPH_USE_AVX2 JPH_USE_AVX JPH_USE_SSE4_1 JPH_USE_SSE4_2 JPH_USE_LZCNT JPH_USE_TZCNT JPH_USE_F16C)
    set(options -mavx2 -mbmi -mpopcnt -mlzcnt -mf16c -fno-rtti -ffp-contract=off)
    set_target_properties(flinch::jolt_sdk PROPERTIES
        IMPORTED_LOCATION ${library_dir}/libJolt.so
        IMPORTED_SONAME libJolt.so
        INTERFACE_INCLUDE_DIRECTORIES ${include_dir}
        INTERFACE_COMPILE_FEATURES cxx_std_17
        INTERFACE_COMPILE_DEFINITIONS "${defines}"
        INTERFACE_COMPILE_OPTIONS "$<$<COMPILE_LANGUAGE:CXX>:${options}>")
endfunction()
