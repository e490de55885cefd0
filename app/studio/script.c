#include "studio/script.h"

#include "base/error.h"
#include "base/maths.h"

/* Frames outside these would make the history huge, or the view jerky. */
#define SHORTEST_STEP (1.0 / 240)
#define LONGEST_STEP (1.0 / 20)
#define SAME_PLACE 1e-5f
#define SAME_HEADING 1e-3f

static flinch_status check_memory(const script *self, flinch_error *error) {
    return self->memory.failed ? FAIL(error, FLINCH_OUT_OF_MEMORY, "out of memory") : FLINCH_OK;
}

static scene_character *copy_characters(script *self, const scene *from) {
    return ARENA_COPY(&self->memory, scene_character, from->characters, from->character_count);
}

script script_of(const scene *staged) {
    script made = {.staged = *staged};
    made.staged.step = fmax(SHORTEST_STEP, fmin(staged->step, LONGEST_STEP));
    made.staged.characters = copy_characters(&made, staged);
    made.staged.obstacles =
        ARENA_COPY(&made.memory, scene_obstacle, staged->obstacles, staged->obstacle_count);
    return made;
}

script script_copy(const script *from) {
    script made = script_of(&from->staged);
    for (int32_t i = 0; i < from->cue_count; i++)
        if (script_add(&made, &from->cues[i], NULL) != FLINCH_OK)
            break; /* the copy remembers, and refuses to play */
    return made;
}

static void carry_bodies(script *self, const runner *run, int32_t character) {
    const flinch_rig *rig = runner_scene(run)->characters[character].rig;
    for (int32_t body = 0; body < flinch_rig_data(rig)->body_count; body++) {
        flinch_body_info info = {0};
        assert_ok(
            flinch_ragdoll_query_body(runner_world(run), runner_character(run, character), body, &info));
        if (!info.simulated || info.target_weight == 0 ||
            flinch_rig_profile(rig)->bodies[body].pin != FLINCH_PIN_NONE)
            continue;
        scene_action held = scene_default_action(SCENE_RAGDOLL, 0);
        held.character = character;
        held.joint =
            flinch_skeleton_data(flinch_rig_data(rig)->skeleton)->names[flinch_rig_body_joint(rig, body)];
        held.alone = true;
        held.as.ragdoll.weight = info.target_weight;
        held.as.ragdoll.drive = info.drive;
        held.as.ragdoll.speed = 0;
        if (script_add(self, &held, NULL) != FLINCH_OK)
            return; /* the script remembers, and refuses to play */
    }
}

script script_continue(const script *from, const runner *run) {
    script made = script_of(&from->staged);
    scene_character *characters = copy_characters(&made, &from->staged);
    made.staged.characters = characters;
    made.staged.action_count = 0;
    made.staged.duration = 0;
    for (int32_t i = 0; characters && i < made.staged.character_count; i++) {
        flinch_character_info info = {0};
        assert_ok(flinch_character_query(runner_world(run), runner_character(run, i), &info));
        characters[i].position = info.root.position;
        characters[i].heading = info.root.heading / radians(1);
        carry_bodies(&made, run, i);
    }
    return made;
}

static bool start_alike(const scene_character *a, const scene_character *b) {
    return v3_length(dv3_sub(a->position, b->position)) < SAME_PLACE &&
           fabsf(a->heading - b->heading) < SAME_HEADING && a->clip == b->clip;
}

static bool hold_alike(const scene_action *a, const scene_action *b) {
    return a->character == b->character && a->joint == b->joint &&
           a->as.ragdoll.weight == b->as.ragdoll.weight &&
           a->as.ragdoll.drive.strength == b->as.ragdoll.drive.strength;
}

bool scripts_continue_alike(const script *a, const script *b) {
    bool alike = !a->memory.failed && !b->memory.failed && a->cue_count == b->cue_count;
    for (int32_t i = 0; alike && i < a->staged.character_count; i++)
        alike = start_alike(&a->staged.characters[i], &b->staged.characters[i]);
    for (int32_t i = 0; alike && i < a->cue_count; i++)
        alike = hold_alike(&a->cues[i], &b->cues[i]);
    return alike;
}

void script_free(script *self) {
    free(self->cues);
    arena_free(self->memory);
}

void script_cut_after(script *self, double time) {
    while (self->cue_count > 0 && self->cues[self->cue_count - 1].at > time)
        self->cue_count--;
}

/* While time stands still, a drag gives many cues of which only the last counts. */
static bool overrides(const scene_action *later, const scene_action *earlier) {
    return (later->verb == SCENE_PULL || later->verb == SCENE_RAGDOLL) && later->verb == earlier->verb &&
           later->at == earlier->at && later->character == earlier->character &&
           later->joint == earlier->joint && later->alone == earlier->alone;
}

flinch_status script_add(script *self, const scene_action *action, flinch_error *error) {
    scene_action cue = *action;
    cue.montage = arena_string(&self->memory, cue.montage);
    if (cue.verb <= SCENE_LINK) {
        cue.as.montage.section = arena_string(&self->memory, cue.as.montage.section);
        cue.as.montage.next = arena_string(&self->memory, cue.as.montage.next);
    }
    if (cue.verb == SCENE_WARP)
        cue.as.warp.name = arena_string(&self->memory, cue.as.warp.name);
    TRY(check_memory(self, error));
    if (self->cue_count == self->cue_capacity) {
        scene_action *more = realloc(self->cues, sizeof cue * (size_t)(self->cue_capacity * 2 + 8));
        if (!more) {
            self->memory.failed = true;
            return check_memory(self, error);
        }
        self->cues = more;
        self->cue_capacity = self->cue_capacity * 2 + 8;
    }
    script_cut_after(self, cue.at);
    if (self->cue_count > 0 && overrides(&cue, &self->cues[self->cue_count - 1]))
        self->cue_count--;
    self->cues[self->cue_count++] = cue;
    return FLINCH_OK;
}

double script_end(const script *self) {
    return fmax(self->staged.duration, self->cue_count ? self->cues[self->cue_count - 1].at : 0);
}

flinch_status script_cast(script *self, const tuned_rig *tuned, scene *cast, flinch_error *error) {
    scene_character *characters = copy_characters(self, &self->staged);
    TRY(check_memory(self, error));
    *cast = self->staged;
    cast->characters = characters;
    for (scene_character *each = characters; each < characters + cast->character_count; each++) {
        if (each->rig)
            continue;
        each->rig = tuned->rig;
        each->profile = tuned->profile;
        each->profile_path = NULL;
        if (each->clip >=
            flinch_rig_data(tuned->rig)->clip_count) /* a change of roles took Flinch's own clips */
            each->clip = SCENE_IDLE;
    }
    return FLINCH_OK;
}

flinch_status script_merge(script *self, double duration, scene *cast, flinch_error *error) {
    const scene *staged = &self->staged;
    scene_action *merged = ARENA_NEW(&self->memory, scene_action, staged->action_count + self->cue_count);
    TRY(check_memory(self, error));
    int32_t count = 0;
    for (int32_t action = 0, cue = 0; action < staged->action_count || cue < self->cue_count;) {
        bool cue_first = action == staged->action_count ||
                         (cue < self->cue_count && self->cues[cue].at < staged->actions[action].at);
        merged[count] = cue_first ? self->cues[cue++] : staged->actions[action++];
        count += merged[count].at <= duration;
    }
    cast->actions = merged;
    cast->action_count = count;
    cast->duration = duration;
    return FLINCH_OK;
}
