#include "scene/scene.h"

#include "base/error.h"
#include "base/spelling.h"

#include <string.h>

scene scene_default(void) {
    return (scene){.step = 1.0 / 60, .ground = true, .floor_limit = flinch_default_world_def().floor_limit};
}

scene_obstacle scene_default_obstacle(void) {
    return (scene_obstacle){
        .rotation = quat_identity(), .shape = flinch_default_shape_def(FLINCH_SHAPE_BOX), .cell = 1};
}

bool scene_obstacle_moves(const scene_obstacle *obstacle) {
    return obstacle->mass > 0 || v3_length(obstacle->velocity) + v3_length(obstacle->spin) > 0;
}

scene_character scene_default_character(const char *name) {
    return (scene_character){.name = name, .scale = v3(1, 1, 1), .clip = SCENE_IDLE};
}

scene_action scene_default_action(scene_verb verb, double at) {
    scene_action action;
    memset(&action, 0, sizeof action);
    action.at = at;
    action.verb = verb;
    if (verb <= SCENE_LINK) {
        flinch_play_def play = flinch_default_play_def(FLINCH_NONE);
        action.as.montage.rate = play.rate;
        action.as.montage.blend = play.blend_in;
        action.as.montage.position = play.position;
        action.as.montage.stop_group = play.stop_group;
        action.as.montage.blend_out = play.blend_out;
        action.as.montage.loops = play.loops;
    } else if (verb == SCENE_DENT) {
        action.as.dent.point = dv3(NAN, NAN, NAN);
        action.as.dent.signal = flinch_default_dent_signal();
    } else if (verb == SCENE_HIT) {
        action.as.hit = flinch_default_hit_def();
    } else if (verb == SCENE_PUSH) {
        action.as.push = flinch_default_push_def();
    } else if (verb == SCENE_BLAST) {
        action.as.blast = flinch_default_blast_def();
    } else if (verb == SCENE_RAGDOLL || verb == SCENE_RECOVER) {
        action.as.ragdoll = flinch_default_ragdoll_def();
        action.as.ragdoll.bodies.include_self = true;
    } else if (verb == SCENE_KILL) {
        action.as.kill.def = flinch_default_kill_def();
    } else if (verb == SCENE_GRAB) {
        action.as.grab = flinch_default_grab_def(FLINCH_NONE, dv3(0, 0, 0));
    } else if (verb == SCENE_THROW) {
        action.as.ball = (scene_ball){.mass = 5, .radius = 0.12f};
    } else if (verb == SCENE_HIDE) {
        action.as.hidden = true;
    } else if (verb == SCENE_MOVE) {
        action.as.move.velocity = v3(NAN, NAN, NAN);
        action.as.move.heading = NAN;
    } else if (verb == SCENE_CLIP) {
        action.as.clip.rate = 1;
        action.as.clip.blend = 0.25f;
        action.as.clip.weight = 0.5f;
    } else if (verb == SCENE_WARP) {
        action.as.warp.position = dv3(NAN, NAN, NAN);
        action.as.warp.heading = NAN;
    } else if (verb == SCENE_REACH) {
        action.as.reach.point = dv3(NAN, NAN, NAN);
        action.as.reach.blend = 0.3f;
    } else if (verb == SCENE_TIME_SCALE) {
        action.as.time_scale = 1;
    }
    return action;
}

int64_t scene_frame_count(const scene *played) {
    /* A step such as 0.0166667 must not add a sliver of a frame. */
    return (int64_t)fmax(1, ceil(played->duration / played->step - 1e-3));
}

double scene_frame_time(const scene *played, int64_t frame) {
    return frame < scene_frame_count(played) ? (double)frame * played->step : played->duration;
}

flinch_status scene_find_character(const scene *played, const char *name, int32_t *character,
                                   flinch_error *error) {
    for (*character = 0; *character < played->character_count; ++*character)
        if (!name || strcmp(played->characters[*character].name, name) == 0)
            return FLINCH_OK;
    spelling search = {.wanted = name};
    for (int32_t i = 0; i < played->character_count; i++)
        spelling_offer(&search, played->characters[i].name);
    return FAIL(error, FLINCH_BAD_ARGUMENT, "no character \"%.100s\"; the nearest is \"%.100s\"", name,
                search.nearest);
}
