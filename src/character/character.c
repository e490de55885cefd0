/* Making, finding and destroying characters. */
#include "character/world.h"

#define UNEVEN_SCALE 1.25f

flinch_root flinch_default_root(void) {
    return (flinch_root){.heading = 0};
}

flinch_character_def flinch_default_character_def(const flinch_rig *rig) {
    return (flinch_character_def){.rig = rig,
                                  .scale = {1, 1, 1},
                                  .clip = rig ? rig->info.idle_clip : FLINCH_NONE,
                                  .layers = 1,
                                  .mask = UINT32_MAX};
}

character *flinch_character_peek(const flinch_world *world, flinch_character_id id) {
    bool live = world && id.index < (uint32_t)world->state.range_size &&
                world->generations[id.index] == id.generation;
    return live ? world->characters[id.index] : NULL;
}

flinch_status flinch_character_find(flinch_world *world, flinch_character_id id, character **found) {
    if (!world)
        return FLINCH_BAD_ARGUMENT;
    *found = flinch_character_peek(world, id);
    if (!*found)
        return FAIL(&world->error, FLINCH_STALE_ID, "character %u.%u does not exist, or no longer does",
                    id.index, id.generation);
    (*found)->state.busy = true;
    (*found)->state.only_plays = false;
    return FLINCH_OK;
}

/* Takes the next `size` bytes of a block. With no block it only measures. */
static void *carve(char *block, size_t *used, size_t size, size_t alignment) {
    size_t at = (*used + alignment - 1) / alignment * alignment;
    *used = at + size;
    return block ? block + at : NULL;
}

static size_t lay_out(character *self, char *block, const flinch_rig *rig, bool own_pose) {
    size_t used = sizeof(character) + (size_t)(rig->joint_count + 31) / 32 * sizeof(uint32_t);
    size_t bodies = (size_t)rig->info.body_count;
    size_t bones = rig->info.mesh ? (size_t)flinch_mesh_data(rig->info.mesh)->bone_count : 0;
    self->earlier = carve(block, &used, bodies * sizeof(joint_trace), 4);
    self->earliest = carve(block, &used, bodies * sizeof(vec3), 4);
    self->joints = carve(block, &used, (size_t)rig->joint_count * sizeof(mat3x4), 16);
    self->skinning = carve(block, &used, bones * sizeof(mat3x4), 16);
    self->player = carve(block, &used, flinch_player_size(rig->montages) + flinch_warp_targets_size(rig), 16);
    self->dents = carve(block, &used, flinch_dents_size(rig->regions), 4);
    self->weights = carve(block, &used, bodies * sizeof(body_weight), 4);
    self->recoils = carve(block, &used, bodies * sizeof(spring_state), 4);
    self->ground = carve(block, &used, bodies * sizeof(float), 4);
    self->feet = carve(block, &used, (size_t)rig->leg_count * sizeof(foot_state), 8);
    self->paws = carve(block, &used, (size_t)rig->creature.leg_count * sizeof(balance_foot), 8);
    carve(block, &used, sway_size(rig), 8);
    self->own_pose = own_pose ? carve(block, &used, flinch_pose_size(rig->info.skeleton), 32) : NULL;
    self->state_size = used - offsetof(character, state);
    return used;
}

character *flinch_character_allocate(flinch_world *world, const flinch_rig *rig, bool own_pose) {
    character measured;
    character *self = memory_new(&world->def.allocator, 1, lay_out(&measured, NULL, rig, own_pose));
    if (!self)
        return NULL;
    self->rig_serial = flinch_known_rigs_add(world, rig);
    if (!self->rig_serial) {
        memory_free(&world->def.allocator, self);
        return NULL;
    }
    lay_out(self, (char *)self, rig, own_pose);
    self->world = world;
    self->rig = rig;
    flinch_rig_count_user(rig, 1);
    return self;
}

void flinch_character_free(character *self) {
    if (!self)
        return;
    flinch_rig_count_user(self->rig, -1);
    memory_free(&self->world->def.allocator, self);
}

flinch_status flinch_root_check(flinch_world *world, const flinch_root *root) {
    if (!root)
        return FAIL(&world->error, FLINCH_BAD_ARGUMENT, "the root is NULL");
    if (!dv3_finite(root->position) || !isfinite(root->heading) || !v3_finite(root->velocity))
        return FAIL(&world->error, FLINCH_NOT_FINITE, "the root's %s is not finite",
                    !dv3_finite(root->position) ? "position"
                    : !isfinite(root->heading)  ? "heading"
                                                : "velocity");
    static const flinch_root blank = {.heading = 0};
    if (memcmp(root->reserved, blank.reserved, sizeof root->reserved) != 0)
        return FAIL(&world->error, FLINCH_BAD_ARGUMENT,
                    "the root's reserved words are not zero; start from flinch_default_root");
    dvec3 at = point_in(world, root->position);
    if (fabs(at.x) + fabs(at.y) + fabs(at.z) > 1e12 || v3_length(vector_in(world, root->velocity)) > 1e5f)
        return FAIL(&world->error, FLINCH_OUT_OF_RANGE,
                    "the root is over 1e12 m away, or faster than 1e5 m/s");
    return FLINCH_OK;
}

void flinch_character_place(character *self, const flinch_root *root) {
    self->state.position = point_in(self->world, root->position);
    self->state.heading = root->heading;
    self->state.velocity = vector_in(self->world, root->velocity);
}

static flinch_status check_scale(vec3 scale, flinch_error *error) {
    float x = fabsf(scale.x), z = fabsf(scale.z);
    float least = min_f(min_f(x, z), scale.y), most = max_f(max_f(x, z), scale.y);
    if (!v3_finite(scale))
        return FAIL(error, FLINCH_NOT_FINITE, "the scale is not finite");
    if (scale.y < 0)
        return FAIL(error, FLINCH_BAD_SCALE,
                    "a negative scale in Y would stand the character on its head; mirror it in X");
    if (least < 1e-4f || most > 1e4f)
        return FAIL(error, FLINCH_BAD_SCALE,
                    "the scale must be from 0.0001 to 10000 in size along each axis");
    if (most > least * UNEVEN_SCALE * 1.0001f)
        return FAIL(error, FLINCH_BAD_SCALE,
                    "the scale (%g, %g, %g) is too uneven for rigid bodies: its axes may differ by a quarter",
                    (double)scale.x, (double)scale.y, (double)scale.z);
    return FLINCH_OK;
}

static flinch_status check_def(flinch_world *world, const flinch_character_def *def) {
    flinch_error *error = &world->error;
    if (!def->rig)
        return FAIL(error, FLINCH_BAD_ARGUMENT, "a character needs a rig");
    if (def->rig->joint_count > world->def.max_joints)
        return FAIL(error, FLINCH_OVER_LIMIT, "the rig has %d joints, and the world's max_joints is %d",
                    def->rig->joint_count, world->def.max_joints);
    if (def->clip < FLINCH_NONE || def->clip >= def->rig->info.clip_count)
        return FAIL(error, FLINCH_UNKNOWN_CLIP, "the rig has no clip %d", def->clip);
    TRY(flinch_root_check(world, &(flinch_root){.position = def->position, .heading = def->heading}));
    return check_scale(def->scale, error);
}

/* With every joint straight. */
static float reach_of(const flinch_rig *rig) {
    float joints[FLINCH_MAX_BODIES], reach = 0;
    for (int32_t b = 0; b < rig->info.body_count; b++) {
        const flinch_physics_body *shape = &rig->bodies[b].shape;
        joints[b] = b ? joints[shape->parent] + v3_length(shape->anchor)
                      : v3_length(v3_flatten(rig->bodies[0].origin, MODEL_UP));
        reach = max_f(reach, joints[b] + max_f(v3_length(shape->from), v3_length(shape->to)) + shape->radius);
    }
    return reach;
}

static void initialise(character *self, const flinch_character_def *def) {
    const flinch_rig *rig = self->rig;
    self->state = (character_state){
        .now = self->world->state.time,
        .clock = self->world->state.time,
        .slot = FLINCH_NONE,
        .busy = true,
        .base = {.count = 1, .layers = {{.clip = def->clip, .second = FLINCH_NONE, .rate = 1, .fade = 1}}},
        .position = point_in(self->world, def->position),
        .heading = def->heading,
        .scale = def->scale,
        .wants_dents = true,
        .wants_bodies = true,
        .intensity = rig->profile.tuning.intensity,
        .group = def->group,
        .layers = def->layers,
        .mask = def->mask,
        .reach = reach_of(rig) * scale_size(def->scale),
        .user_data = def->user_data,
        .pulled_body = FLINCH_NONE};
    flinch_base_repair(rig->montages, &self->state.base);
    flinch_player_init(rig->montages, self->player);
    flinch_dents_init(rig->regions, self->dents);
    flinch_weights_reset(rig, &self->state.sets, self->weights);
    if (self->own_pose)
        flinch_pose_init(rig->info.skeleton, self->own_pose);
    flinch_character_pose_now(self);
}

flinch_status flinch_character_create(flinch_world *world, const flinch_character_def *def,
                                      flinch_character_id *id) {
    if (!world)
        return FLINCH_BAD_ARGUMENT;
    const flinch_character_def defaults = flinch_default_character_def(NULL);
    def = def ? def : &defaults;
    if (!id)
        return FAIL(&world->error, FLINCH_BAD_ARGUMENT, "there is nowhere to put the character's id");
    TRY(check_def(world, def));
    int32_t index = world->state.first_free;
    while (index < world->def.max_characters && world->characters[index])
        index++;
    if (index == world->def.max_characters)
        return FAIL(&world->error, FLINCH_OVER_LIMIT, "the world is full: its max_characters is %d", index);
    character *self = flinch_character_allocate(world, def->rig, def->own_pose);
    if (!self)
        return FAIL(&world->error, FLINCH_OUT_OF_MEMORY, "no memory for a character");
    initialise(self, def);
    flinch_status status = flinch_engine_prepare(self);
    if (status != FLINCH_OK) {
        flinch_character_free(self);
        return status;
    }
    world->generations[index] = world->generations[index] % UINT32_MAX + 1;
    *id = self->id = (flinch_character_id){(uint32_t)index, world->generations[index]};
    self->state.seed =
        def->seed ? def->seed : 0x9e3779b9u * ((uint32_t)index + 1) + world->generations[index];
    world->characters[index] = self;
    world->state.first_free = index + 1;
    world->state.range_size = max_i(world->state.range_size, index + 1);
    return FLINCH_OK;
}

void flinch_character_clear(character *self) {
    character_state *state = &self->state;
    state->rise = (rise_state){0};
    flinch_playback playback = flinch_character_player(self);
    assert_ok(flinch_player_stop_all(&playback, 0));
    flinch_player_take_root_motion(playback.set, self->player);
    memset(flinch_warp_targets(self), 0, flinch_warp_targets_size(self->rig));
    flinch_pool_release(self);
    flinch_dents_init(self->rig->regions, self->dents);
    flinch_weights_reset(self->rig, &state->sets, self->weights);
    state->fall = (fall_state){0};
    state->fade = (fade_state){0};
    flinch_character_end_footing(self);
    flinch_upright_stop(self);
    flinch_sway_stop(self);
    state->unshown = (unshown_blow){0};
    state->at_rest = false;
    state->hit_speed = state->hit_stop = state->root_turn = 0;
    state->root_shift = state->motion_velocity = v3(0, 0, 0);
    state->pulled_body = FLINCH_NONE;
}

static bool is_rig_in_world(const flinch_world *world, const flinch_rig *rig, uint32_t from) {
    for (int32_t i = 0; i < world->state.range_size; i++) {
        const character *other = world->characters[((int32_t)from + i) % world->state.range_size];
        if (other && other->rig == rig)
            return true;
    }
    return false;
}

flinch_status flinch_character_destroy(flinch_world *world, flinch_character_id id) {
    character *self;
    TRY(flinch_character_find(world, id, &self));
    flinch_character_clear(self);
    world->characters[id.index] = NULL;
    world->leases[id.index]++;
    if (!is_rig_in_world(world, self->rig, id.index))
        flinch_events_outlive_rigs(world);
    world->state.first_free = min_i(world->state.first_free, (int32_t)id.index);
    if (world->advancing == self)
        world->advancing_destroyed = true;
    else
        flinch_character_free(self);
    return FLINCH_OK;
}

flinch_status flinch_character_reset(flinch_world *world, flinch_character_id id, const flinch_root *root) {
    character *self;
    TRY(flinch_character_find(world, id, &self));
    TRY(flinch_root_check(world, root));
    flinch_character_clear(self);
    flinch_phase_restore(self, PHASE_STANDING);
    flinch_character_place(self, root);
    flinch_character_pose_now(self);
    return FLINCH_OK;
}
