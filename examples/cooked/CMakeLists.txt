add_executable(example_cooked main.c)
target_link_libraries(example_cooked PRIVATE flinch::flinch)

# Cooking as a step of the build.
set(cooked ${CMAKE_CURRENT_BINARY_DIR}/mannequin.flinch)
add_custom_command(OUTPUT ${cooked} DEPENDS ${FLINCH_COMMAND} VERBATIM COMMAND ${FLINCH_COMMAND} cook -o ${cooked})
add_custom_target(example_cooked_mannequin ALL DEPENDS ${cooked})
add_test(NAME example_cooked COMMAND example_cooked ${cooked})
