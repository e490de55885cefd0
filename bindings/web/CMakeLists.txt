# flinch.wasm, and the TypeScript that describes it. For cmake/wasi.cmake alone: see docs/web.md.
find_program(FLINCH_NODE node REQUIRED)

# A three.js scene becomes a model by the same builders as a file does, and a profile is read by the same table.
file(GLOB mending CONFIGURE_DEPENDS ${flinch_SOURCE_DIR}/io/mend/*.c)
set(from_io model/build.c model/clips.c model/loader.c model/mesh.c model/morphs.c model/skeleton.c profile/fields.c)
list(TRANSFORM from_io PREPEND ${flinch_SOURCE_DIR}/io/)
file(GLOB native CONFIGURE_DEPENDS native/*.c)
add_library(flinch_web_objects OBJECT ${native} ${mending} ${from_io})
flinch_configure_source(flinch_web_objects)
target_include_directories(flinch_web_objects PRIVATE ${flinch_SOURCE_DIR}/io)
target_compile_definitions(flinch_web_objects PRIVATE _XOPEN_SOURCE=700)
set_source_files_properties(native/drawing.c PROPERTIES COMPILE_OPTIONS "-O2;-finline-functions")
target_link_libraries(flinch_web_objects PUBLIC flinch flinch_mannequin)

file(GLOB_RECURSE typescript CONFIGURE_DEPENDS src/*.ts)
list(FILTER typescript EXCLUDE REGEX "/src/generated/")
file(GLOB headers CONFIGURE_DEPENDS native/*.h
    ${flinch_SOURCE_DIR}/include/flinch/*.h ${flinch_SOURCE_DIR}/src/base/*.h ${flinch_SOURCE_DIR}/io/*/*.h)
file(GLOB generators CONFIGURE_DEPENDS scripts/generate*.mjs)
set(exports ${CMAKE_CURRENT_BINARY_DIR}/exports.txt)
set(core_exports ${CMAKE_CURRENT_BINARY_DIR}/core_exports.txt)
set(cooked_exports ${CMAKE_CURRENT_BINARY_DIR}/cooked_exports.txt)
add_custom_command(OUTPUT ${exports} ${core_exports} ${cooked_exports} ${CMAKE_CURRENT_SOURCE_DIR}/src/generated/c.ts VERBATIM
    DEPENDS ${generators} ${typescript} ${headers}
        ${flinch_SOURCE_DIR}/shaders/flinch_dent.glsl ${flinch_SOURCE_DIR}/schemas/profile.schema.json
    COMMAND ${FLINCH_NODE} ${CMAKE_CURRENT_SOURCE_DIR}/scripts/generate.mjs ${exports} ${core_exports} ${cooked_exports})
add_custom_target(flinch_web_generated DEPENDS ${exports})

# These passes trade size for a speed that a browser's own compiler finds anyway.
set(small -enable-merge-functions -disable-lsr -disable-machine-licm -disable-licm-promotion -enable-pre=false -enable-load-pre=false)
list(TRANSFORM small PREPEND -Wl,-mllvm,)
set(shrink ${CMAKE_CURRENT_SOURCE_DIR}/scripts/shrink.mjs)

# A module exports what the TypeScript calls, and the linker drops the rest.
function(flinch_add_module name list)
    add_executable(${name}.wasm ${ARGN})
    flinch_configure(${name}.wasm)
    add_dependencies(${name}.wasm flinch_web_generated)
    target_link_libraries(${name}.wasm PRIVATE flinch_web_objects)
    target_link_options(${name}.wasm PRIVATE -mexec-model=reactor @${list}
        -Wl,--strip-all,--compress-relocations ${small})
    set_target_properties(${name}.wasm PROPERTIES LINK_DEPENDS "${list};${shrink}")
    add_custom_command(TARGET ${name}.wasm POST_BUILD COMMAND ${FLINCH_NODE} ${shrink} $<TARGET_FILE:${name}.wasm>)
endfunction()

flinch_add_module(flinch ${exports})
flinch_add_module(flinch-cooked ${cooked_exports})

# Without the model builders, profiles and the mannequin. It is not shipped: tests/model.test.mjs holds the core to its size.
flinch_add_module(core ${core_exports})

# The default module again, with the physics conformance suite, for tests/conformance.test.mjs.
set(suite bodies.c conformance.c dummy.c joints.c ../../support/check.c)
list(TRANSFORM suite PREPEND ${flinch_SOURCE_DIR}/tests/physics/conformance/)
flinch_add_module(conformance ${exports} tests/conformance.c ${suite})
target_include_directories(conformance.wasm PRIVATE ${flinch_SOURCE_DIR}/tests ${flinch_SOURCE_DIR}/tests/wasi)
set_target_properties(core.wasm conformance.wasm PROPERTIES EXCLUDE_FROM_ALL ON)
