/* Each action as a command to the world. */
#include "base/error.h"
#include "base/maths.h"
#include "scene/names.h"
#include "scene/runner_private.h"

/* Neither a joint nor FLINCH_NONE: the dent refuses it in its proper turn among the other reasons. */
#define MISSING_JOINT (-2)

typedef struct command {
    runner *run;
    flinch_world *world;
    flinch_character_id id;
    const flinch_rig *rig;
    const scene_action *action;
    int32_t joint, montage;
    flinch_error *refusal; /* left as FLINCH_OK where the world has the reason */
} command;

static flinch_status play(const command *c) {
    flinch_play_def def = flinch_default_play_def(c->montage);
    def.rate = c->action->as.montage.rate;
    def.section = c->action->as.montage.section;
    def.position = c->action->as.montage.position;
    def.blend_in = c->action->as.montage.blend;
    def.stop_group = c->action->as.montage.stop_group;
    def.blend_out = c->action->as.montage.blend_out;
    def.slot = c->action->as.montage.slot;
    def.loops = c->action->as.montage.loops;
    def.mirror = c->action->as.montage.mirror;
    return flinch_character_play(c->world, c->id, &def, NULL);
}

static flinch_status steer_montage(const command *c) {
    flinch_playback playback;
    TRY(flinch_character_playback(c->world, c->id, &playback));
    playback.error = c->refusal;
    flinch_instance instance = flinch_player_find(playback.set, playback.player, c->montage);
    if (!instance)
        return FAIL(c->refusal, FLINCH_NOT_ACTIVE, "montage \"%.100s\" is not playing",
                    c->montage == FLINCH_NONE ? "" : flinch_montage_data(playback.set, c->montage)->name);
    const scene_action *action = c->action;
    switch (action->verb) {
    case SCENE_STOP:
        return flinch_player_stop(&playback, instance, action->as.montage.blend);
    case SCENE_PAUSE:
        return flinch_player_pause(&playback, instance);
    case SCENE_RESUME:
        return flinch_player_resume(&playback, instance);
    case SCENE_RATE:
        return flinch_player_set_rate(&playback, instance, action->as.montage.rate);
    case SCENE_JUMP:
        return flinch_player_jump(&playback, instance, action->as.montage.section, action->as.montage.blend);
    default:
        return flinch_player_set_next(&playback, instance, action->as.montage.section,
                                      action->as.montage.next);
    }
}

typedef struct slot_key {
    char text[16];
} slot_key;

static slot_key key_of(uint32_t slot) {
    slot_key key;
    (void)snprintf(key.text, sizeof key.text, "%lu", (unsigned long)slot);
    return key;
}

const char *runner_slot_name(const runner *run, uint32_t slot) {
    return json_string_value(json_object_get(run->slot_names, key_of(slot).text));
}

static flinch_status dent(const command *c) {
    flinch_dent_signal signal = c->action->as.dent.signal;
    int32_t region = FLINCH_NONE;
    if (flinch_rig_data(c->rig)->mesh)
        TRY(name_find(c->rig, NAME_REGION, c->action->as.dent.region, &region, c->refusal));
    flinch_error misspelt;
    bool known = name_find(c->rig, NAME_JOINT, c->action->joint, &signal.joint, &misspelt) == FLINCH_OK;
    signal.joint = known ? signal.joint : MISSING_JOINT;
    flinch_status status =
        flinch_character_dent(c->world, c->id, region, c->action->as.dent.point, signal.normal, &signal);
    if (status == FLINCH_UNKNOWN_JOINT && !known)
        *c->refusal = misspelt;
    if (status == FLINCH_OK && signal.slot && *signal.slot)
        json_object_set_new(c->run->slot_names, key_of(flinch_dent_slot_id(signal.slot)).text,
                            json_string(signal.slot));
    return status;
}

static flinch_status hit(const command *c) {
    flinch_hit_def def = c->action->as.hit;
    def.joint = c->joint;
    def.montage = c->montage;
    return flinch_hit(c->world, c->id, &def, NULL);
}

static flinch_status push(const command *c) {
    return flinch_push(c->world, c->id, &c->action->as.push, NULL);
}

static flinch_status blast(const command *c) {
    return flinch_blast(c->world, &c->action->as.blast, NULL);
}

static flinch_status ragdoll(const command *c) {
    flinch_ragdoll_def def = c->action->as.ragdoll;
    def.bodies = c->joint == FLINCH_NONE ? flinch_all_bodies()
                                         : flinch_bodies_below(c->joint, def.bodies.include_self);
    if (c->action->alone)
        def.bodies = flinch_one_body(c->joint);
    return c->action->verb == SCENE_RAGDOLL ? flinch_ragdoll_start(c->world, c->id, &def)
                                            : flinch_ragdoll_recover(c->world, c->id, def.bodies, def.speed);
}

static flinch_status pull(const command *c) {
    return flinch_ragdoll_pull(c->world, c->id, c->joint, c->action->as.pull);
}

static flinch_status grab(const command *c) {
    flinch_grab_def def = c->action->as.grab;
    def.joint = c->joint;
    return flinch_ragdoll_grab(c->world, c->id, &def);
}

static flinch_status throw_ball(const command *c) {
    return runner_throw(c->run, &c->action->as.ball, c->refusal);
}

static flinch_status hide(const command *c) {
    return flinch_character_hide(c->world, c->id, c->joint, c->action->as.hidden);
}

static flinch_status let_go(const command *c) {
    return flinch_ragdoll_let_go(c->world, c->id);
}

static flinch_status get_up(const command *c) {
    return flinch_get_up(c->world, c->id);
}

static flinch_status kill_character(const command *c) {
    flinch_kill_def def = c->action->as.kill.def;
    flinch_drop drops[FLINCH_MAX_DROPS] = {0};
    for (; def.drop_count < FLINCH_MAX_DROPS && c->action->as.kill.drops[def.drop_count]; def.drop_count++)
        TRY(name_find(c->rig, NAME_JOINT, c->action->as.kill.drops[def.drop_count],
                      &drops[def.drop_count].joint, c->refusal));
    def.drops = drops;
    def.montage = c->montage;
    return flinch_kill(c->world, c->id, &def);
}

static flinch_status reset(const command *c) {
    flinch_root root = runner_start_root(&c->run->played.characters[c->action->character]);
    c->run->actors[c->action->character].walker = (controller){0};
    return flinch_character_reset(c->world, c->id, &root);
}

static flinch_status move(const command *c) {
    flinch_character_info info;
    TRY(flinch_character_query(c->world, c->id, &info));
    vec3 velocity = c->action->as.move.velocity;
    if (v3_finite(velocity)) {
        controller *walker = &c->run->actors[c->action->character].walker;
        walker->velocity = v3(velocity.x, 0, velocity.z);
        if (velocity.y != 0 && info.movement) {
            walker->airborne = true;
            walker->fall_speed = -velocity.y - walker->ground_velocity.y;
        }
        info.root.velocity = v3_add(velocity, walker->ground_velocity);
    }
    if (isfinite(c->action->as.move.heading) && info.movement)
        info.root.heading = radians(c->action->as.move.heading);
    return flinch_character_set_root(c->world, c->id, &info.root);
}

static flinch_status set_clip(const command *c) {
    flinch_base_def def = flinch_default_base_def(FLINCH_NONE);
    TRY(name_find(c->rig, NAME_CLIP, c->action->as.clip.name, &def.clip, c->refusal));
    TRY(name_find(c->rig, NAME_CLIP, c->action->as.clip.second, &def.second_clip, c->refusal));
    def.second_weight = c->action->as.clip.weight;
    def.rate = c->action->as.clip.rate;
    def.blend = c->action->as.clip.blend;
    def.mirror = c->action->as.clip.mirror;
    return flinch_character_set_base(c->world, c->id, &def);
}

static flinch_status set_warp(const command *c) {
    flinch_character_info info;
    TRY(flinch_character_query(c->world, c->id, &info));
    flinch_root target = {.position = c->action->as.warp.position,
                          .heading = radians(c->action->as.warp.heading)};
    vec3 way = dv3_sub(target.position, info.root.position);
    if (!isfinite(target.heading))
        target.heading = way.x != 0 || way.z != 0 ? atan2f(way.x, way.z) : info.root.heading;
    return flinch_character_set_warp(c->world, c->id, c->action->as.warp.name,
                                     dv3_finite(target.position) ? &target : NULL);
}

static flinch_status reach_for(const command *c) {
    return runner_reach(c->run, c->action, c->joint, c->refusal);
}

static flinch_status set_time_scale(const command *c) {
    TRY(flinch_world_set_time_scale(c->world, c->action->as.time_scale));
    runner_clock *clock = &c->run->clock;
    clock->scale = c->action->as.time_scale;
    clock->scene_mark = clock->time;
    clock->world_mark = flinch_world_time(c->world);
    return FLINCH_OK;
}

flinch_status runner_command(runner *run, const scene_action *action, flinch_error *refusal) {
    static flinch_status (*const commands[SCENE_VERB_COUNT])(const command *) = {
        [SCENE_PLAY] = play,
        [SCENE_STOP] = steer_montage,
        [SCENE_PAUSE] = steer_montage,
        [SCENE_RESUME] = steer_montage,
        [SCENE_RATE] = steer_montage,
        [SCENE_JUMP] = steer_montage,
        [SCENE_LINK] = steer_montage,
        [SCENE_DENT] = dent,
        [SCENE_HIT] = hit,
        [SCENE_PUSH] = push,
        [SCENE_BLAST] = blast,
        [SCENE_RAGDOLL] = ragdoll,
        [SCENE_RECOVER] = ragdoll,
        [SCENE_PULL] = pull,
        [SCENE_GRAB] = grab,
        [SCENE_LET_GO] = let_go,
        [SCENE_THROW] = throw_ball,
        [SCENE_HIDE] = hide,
        [SCENE_GET_UP] = get_up,
        [SCENE_KILL] = kill_character,
        [SCENE_RESET] = reset,
        [SCENE_MOVE] = move,
        [SCENE_CLIP] = set_clip,
        [SCENE_WARP] = set_warp,
        [SCENE_REACH] = reach_for,
        [SCENE_TIME_SCALE] = set_time_scale};
    command c = {
        run,    run->world,        run->ids[action->character], run->played.characters[action->character].rig,
        action, .refusal = refusal};
    refusal->status = FLINCH_OK;
    TRY(name_find(c.rig, NAME_MONTAGE, action->montage, &c.montage, refusal));
    if (action->verb <= SCENE_LINK && action->as.montage.clip) {
        TRY(name_find(c.rig, NAME_CLIP, action->as.montage.clip, &c.montage, refusal));
        c.montage += FLINCH_FIRST_CLIP_MONTAGE;
    }
    if (action->verb != SCENE_DENT)
        TRY(name_find(c.rig, NAME_JOINT, action->joint, &c.joint, refusal));
    flinch_status status = commands[action->verb] ? commands[action->verb](&c) : FLINCH_OK;
    if (status != FLINCH_OK && refusal->status == FLINCH_OK)
        *refusal = *flinch_world_error(run->world);
    return status;
}
