# A game that takes Flinch in as source. Run by .ci/stages/embed.
cmake_minimum_required(VERSION 3.21)
project(game LANGUAGES C)

if(WAY STREQUAL fetch)
    include(FetchContent)
    FetchContent_Declare(flinch GIT_REPOSITORY file://${FLINCH_CLONE} GIT_TAG under-test)
    FetchContent_MakeAvailable(flinch)
else()
    add_subdirectory(${FLINCH_CLONE} flinch)
endif()

if(TARGET flinch::io)
    add_executable(game ${GAME_SOURCE})
    target_link_libraries(game PRIVATE flinch::flinch flinch::io flinch::ode)
endif()
