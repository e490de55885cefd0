file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
file(GLOB_RECURSE avx2_sources CONFIGURE_DEPENDS *_avx2.c)
file(GLOB_RECURSE neon_sources CONFIGURE_DEPENDS *_neon.c)
file(GLOB_RECURSE wasm_sources CONFIGURE_DEPENDS *_wasm.c)
list(FILTER sources EXCLUDE REGEX "_(avx2|neon|wasm)\\.c$")

if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
    list(APPEND sources ${avx2_sources})
    set(kernels FLINCH_HAS_AVX2)
    set_source_files_properties(${avx2_sources} PROPERTIES
        COMPILE_OPTIONS "$<IF:$<C_COMPILER_ID:MSVC>,/arch:AVX2,-mavx2;-mfma;-mbmi>")
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64|ARM64)$" AND neon_sources)
    list(APPEND sources ${neon_sources})
    set(kernels FLINCH_HAS_NEON)
elseif(CMAKE_C_FLAGS MATCHES -msimd128)
    list(APPEND sources ${wasm_sources})
    set(kernels FLINCH_HAS_WASM)
    # A browser's build is for size, but for what every character runs in every frame.
    file(GLOB hot_sources pose/*.c frame/*.c asset/clip_sample.c character/posing.c character/shown_motion.c montage/base_pose.c)
    set_source_files_properties(${wasm_sources} ${hot_sources} PROPERTIES
        COMPILE_OPTIONS "$<$<CONFIG:MinSizeRel>:-O2;-finline-functions>")
else()
    set(kernels "")
endif()

function(flinch_add_core target)
    add_library(${target} ${ARGN} ${sources})
    flinch_configure_source(${target})
    target_compile_definitions(${target} PRIVATE ${kernels})
    # So that a game's linker can drop what the game does not call.
    target_compile_options(${target} PRIVATE "$<IF:$<C_COMPILER_ID:MSVC>,/Gy,-ffunction-sections;-fdata-sections>")
    target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${flinch_SOURCE_DIR}/include>)
endfunction()

flinch_add_core(flinch)
add_library(flinch::flinch ALIAS flinch)
set_target_properties(flinch PROPERTIES DEFINE_SYMBOL FLINCH_BUILDING_SHARED)
if(UNIX)
    target_link_libraries(flinch PUBLIC m)
endif()

# Where the build turns assertions off, the tests get a second core that has them on.
string(TOUPPER "${CMAKE_BUILD_TYPE}" type)
if(FLINCH_BUILD_TESTS AND (CMAKE_CONFIGURATION_TYPES OR "${CMAKE_C_FLAGS} ${CMAKE_C_FLAGS_${type}}" MATCHES NDEBUG))
    flinch_add_core(flinch_asserting OBJECT)
    target_compile_options(flinch_asserting PRIVATE -UNDEBUG)
    # Tools then read each file once, with its assertions.
    set_target_properties(flinch PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
endif()
