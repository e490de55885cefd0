# The add-on's library. It goes into FLINCH_GODOT_ADDON, beside the files that do not depend on the platform.
set(FLINCH_GODOT_ADDON ${CMAKE_CURRENT_BINARY_DIR}/addons/flinch CACHE PATH "Where the add-on is put together")
find_program(FLINCH_GODOT godot REQUIRED DOC "Godot 4.4 or later, whose API is dumped")

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.c src/*.h)
set(api ${CMAKE_CURRENT_BINARY_DIR}/api)
file(MAKE_DIRECTORY ${api})
add_custom_command(OUTPUT ${api}/extension_api.json ${api}/gdextension_interface.h DEPENDS ${FLINCH_GODOT}
    COMMAND ${FLINCH_GODOT} --headless --quiet --dump-extension-api --dump-gdextension-interface
    WORKING_DIRECTORY ${api} VERBATIM)
set(generator ${CMAKE_CURRENT_SOURCE_DIR}/generate_api.gd)
add_custom_command(OUTPUT ${api}/api.h ${api}/api.c DEPENDS ${generator} ${api}/extension_api.json ${sources}
    COMMAND ${FLINCH_GODOT} --headless --no-header --script ${generator} -- ${api}/extension_api.json ${api} ${sources}
    WORKING_DIRECTORY ${api} VERBATIM)

# Of flinch::io it needs flinch_profile_load and flinch_mesh_find_parents. Godot's JSON parser stands in for jansson.
set(io ${flinch_SOURCE_DIR}/io)
add_library(flinch_godot MODULE ${sources} ${api}/api.c ${io}/profile/read.c ${io}/profile/fields.c
    ${io}/mend/parents.c ${io}/mend/seams.c ${io}/mend/attachments.c ${io}/mend/nodes.c ${io}/model/loader.c)
flinch_configure_source(flinch_godot)
target_include_directories(flinch_godot BEFORE PRIVATE src src/json ${io})
target_include_directories(flinch_godot SYSTEM PRIVATE ${api})
target_link_libraries(flinch_godot PRIVATE flinch)
set_target_properties(flinch_godot PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${FLINCH_GODOT_ADDON})
flinch_embed(flinch_godot flinch_modifier_help ${CMAKE_CURRENT_SOURCE_DIR}/doc/FlinchModifier3D.xml)
flinch_embed(flinch_godot flinch_montage_help ${CMAKE_CURRENT_SOURCE_DIR}/doc/FlinchMontage.xml)
if(WIN32)
    set_target_properties(flinch_godot PROPERTIES PREFIX "")
endif()
if(MINGW)
    target_link_options(flinch_godot PRIVATE -static -Wl,--gc-sections $<$<CONFIG:Release>:-s>)
elseif(CMAKE_SYSTEM_NAME STREQUAL Linux)
    target_link_options(flinch_godot PRIVATE -Wl,--gc-sections,--no-undefined $<$<CONFIG:Release>:-s>
        -Wl,--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
endif()

file(MAKE_DIRECTORY ${FLINCH_GODOT_ADDON})
foreach(file addon/flinch.gdextension addon/icon.svg ../../LICENSE)
    configure_file(${file} ${FLINCH_GODOT_ADDON}/ COPYONLY)
endforeach()
