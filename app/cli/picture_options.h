/* The options with which a command asks for pictures. */
#ifndef FLINCH_APP_PICTURE_OPTIONS_H
#define FLINCH_APP_PICTURE_OPTIONS_H

#include "cli/command.h"
#include "record/recorder.h"

/* Rows for a command's table. */
// clang-format off
#define FILM_OPTIONS \
    {"png", "FILE", "write a contact sheet"}, \
    {"cells", "N", "how many cells the sheet has (20)"}, \
    {"size", "WxH", "of a frame or a cell, in pixels"}, \
    {"show", "LIST", "overlays: skeleton, bodies, limits, regions, contacts, capsule"}
#define RECORDER_OPTIONS \
    {"gif", "FILE", "write an animated picture"}, \
    FILM_OPTIONS, \
    {"from", "SECONDS", "start the pictures and the baked clip here"}, \
    {"to", "SECONDS", "end them here"}, \
    {"slow", "TIMES", "slow the animated picture down"}, \
    {"view", "DEGREES", "look from the front (0), the left (90), behind (180) or between (50)"}, \
    {"pitch", "DEGREES", "look down by this much (14)"}, \
    {"zoom", "TIMES", "move in, or below 1 move out"}, \
    {"follow", "NAME", "frame this character alone"}, \
    {"focus", "JOINT", "follow a joint or a role in close-up"}
// clang-format on

/* Each changes what was given. False means bad usage, which has been reported. */
bool cli_film_options(const cli_arguments *arguments, film_def *def);
bool cli_recorder_options(const cli_arguments *arguments, recorder_def *def);
/* Makes nothing if no picture was asked for. A picture may not replace a file that the scene reads. */
flinch_status cli_start_recorder(recorder_def def, const scene *played, recorder **made, flinch_error *error);
/* Leaves the two alone if --size was not given. */
bool cli_size(const cli_arguments *arguments, int32_t *width, int32_t *height);

#endif
