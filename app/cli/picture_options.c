#include "cli/picture_options.h"

#include "base/maths.h"
#include "base/spelling.h"

#include <stdlib.h>
#include <string.h>

#define LEAST_SIDE 32
#define GREATEST_SIDE 4096

bool cli_size(const cli_arguments *arguments, int32_t *width, int32_t *height) {
    const char *text = cli_value(arguments, "size");
    if (!text)
        return true;
    char *end = NULL;
    long across = strtol(text, &end, 10), down = *end == 'x' ? strtol(end + 1, &end, 10) : 0;
    if (*end || across < LEAST_SIDE || down < LEAST_SIDE || across > GREATEST_SIDE || down > GREATEST_SIDE) {
        cli_bad_usage(arguments->command,
                      "--size takes a size like 640x400, with sides of %d to %d, not \"%s\"", LEAST_SIDE,
                      GREATEST_SIDE, text);
        return false;
    }
    *width = (int32_t)across;
    *height = (int32_t)down;
    return true;
}

static bool add_overlay(const cli_arguments *arguments, const char *name, uint32_t *overlays) {
    spelling search = {.wanted = name};
    for (overlay i = 0; i < OVERLAY_COUNT; i++) {
        if (strcmp(name, overlay_name(i)) == 0) {
            *overlays |= 1u << i;
            return true;
        }
        spelling_offer(&search, overlay_name(i));
    }
    cli_bad_usage(arguments->command, "--show: unknown overlay \"%s\"; the nearest is \"%s\"", name,
                  search.nearest);
    return false;
}

static bool read_overlays(const cli_arguments *arguments, uint32_t *overlays) {
    for (const char *list = cli_value(arguments, "show"); list && *(list += strspn(list, ", "));) {
        char name[64];
        size_t length = strcspn(list, ", ");
        (void)snprintf(name, sizeof name, "%.*s", (int)length, list);
        if (!add_overlay(arguments, name, overlays))
            return false;
        list += length;
    }
    return true;
}

bool cli_film_options(const cli_arguments *arguments, film_def *def) {
    double cells = def->cell_count;
    def->gif_path = cli_value(arguments, "gif");
    def->png_path = cli_value(arguments, "png");
    if (def->gif_path && def->png_path && strcmp(def->gif_path, def->png_path) == 0) {
        cli_bad_usage(arguments->command, "--gif and --png name the same file");
        return false;
    }
    if (!cli_number(arguments, "cells", 1, 400, &cells))
        return false;
    def->cell_count = (int32_t)cells;
    return cli_size(arguments, &def->width, &def->height) && read_overlays(arguments, &def->overlays);
}

static bool read_float(const cli_arguments *arguments, const char *option, double low, double high,
                       float unit, float *value) {
    double number = *value / unit;
    bool read = cli_number(arguments, option, low, high, &number);
    *value = (float)number * unit;
    return read;
}

bool cli_recorder_options(const cli_arguments *arguments, recorder_def *def) {
    def->character = cli_value(arguments, "follow");
    def->focus = cli_value(arguments, "focus");
    return cli_film_options(arguments, &def->film) &&
           cli_number(arguments, "from", 0, SCENE_MAX_SECONDS, &def->from) &&
           cli_number(arguments, "to", 0, SCENE_MAX_SECONDS, &def->to) &&
           cli_number(arguments, "slow", 0.01, 100, &def->slowness) &&
           read_float(arguments, "view", -360, 360, radians(1), &def->yaw) &&
           read_float(arguments, "pitch", -90, 90, radians(1), &def->pitch) &&
           read_float(arguments, "zoom", 0.01, 100, 1, &def->zoom);
}

flinch_status cli_start_recorder(recorder_def def, const scene *played, recorder **made,
                                 flinch_error *error) {
    if (!def.film.gif_path && !def.film.png_path)
        return FLINCH_OK;
    TRY(cli_check_output(def.film.gif_path, error));
    TRY(cli_check_output(def.film.png_path, error));
    def.film.shown = played;
    return recorder_create(&def, made, error);
}
