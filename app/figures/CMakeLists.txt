add_executable(dent_dials dent_dials.c)
flinch_configure_source(dent_dials)
target_link_libraries(dent_dials PRIVATE flinch_render flinch_mannequin)

# Redraws the manual's pictures in place.
add_custom_target(figures COMMAND dent_dials dent-dials.png dent-settings.png
    WORKING_DIRECTORY ${flinch_SOURCE_DIR}/docs/images VERBATIM)
