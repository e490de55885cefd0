/* What scripts call. One that fails prints why, and changes nothing. */
#include "node/modifier.h"

/* Readies the character for a command. */
static bool is_ready(modifier *self) {
    if (character_refresh(self)) {
        root_exchange(self);
        return true;
    }
    modifier_complain(self, !self->stage ? "it is not in the scene tree"
                            : !SkeletonModifier3D_is_active(self->instance.object)
                                ? "it is not active"
                                : "it has no character; get_warnings() says why");
    return false;
}

static bool succeeded(const modifier *self, flinch_status status) {
    if (status != FLINCH_OK)
        modifier_complain(self, flinch_world_error(self->stage->world)->message);
    return status == FLINCH_OK;
}

static bool find_joint(const modifier *self, gd_variant name, int32_t *joint) {
    *joint = rig_asset_joint(self->asset, self->skeleton, gd_as_text(name));
    if (*joint == FLINCH_NONE)
        modifier_complain(self, gd_format("there is no bone or role \"%s\"", gd_as_text(name)));
    return *joint != FLINCH_NONE;
}

static bool find_bodies(const modifier *self, gd_variant from_bone, flinch_selection *bodies) {
    int32_t joint = FLINCH_NONE;
    if (*gd_as_text(from_bone) && !find_joint(self, from_bone, &joint))
        return false;
    *bodies = joint == FLINCH_NONE ? flinch_all_bodies() : flinch_bodies_below(joint, true);
    return true;
}

static bool find_montage(const modifier *self, gd_variant name, int32_t *montage) {
    *montage = rig_asset_montage(self->asset, gd_as_text(name));
    if (*montage == FLINCH_NONE)
        modifier_complain(self, gd_format("there is no montage or animation \"%s\"", gd_as_text(name)));
    return *montage != FLINCH_NONE;
}

/* ---- Hits ---- */

static gd_variant strike(modifier *self, flinch_hit_def def, const gd_variant *arguments) {
    flinch_hit_result result;
    def.direction = gd_as_vec3(arguments[1]);
    def.impulse = gd_as_float(arguments[2]);
    def.max_tier = (flinch_tier)gd_as_int(arguments[3]);
    return gd_int(succeeded(self, flinch_hit(self->stage->world, self->id, &def, &result))
                      ? result.tier
                      : FLINCH_TIER_NONE);
}

static gd_variant hit(void *self, const gd_variant *arguments) {
    flinch_hit_def def = flinch_default_hit_def();
    def.point = gd_position(gd_as_vec3(arguments[0]));
    return is_ready(self) ? strike(self, def, arguments) : gd_int(FLINCH_TIER_NONE);
}

static gd_variant hit_bone(void *self, const gd_variant *arguments) {
    flinch_hit_def def = flinch_default_hit_def();
    return is_ready(self) && find_joint(self, arguments[0], &def.joint) ? strike(self, def, arguments)
                                                                        : gd_int(FLINCH_TIER_NONE);
}

static gd_variant push(void *instance, const gd_variant *arguments) {
    modifier *self = instance;
    flinch_push_def def = flinch_default_push_def();
    flinch_tier tier = FLINCH_TIER_NONE;
    def.velocity = gd_as_vec3(arguments[0]);
    def.max_tier = (flinch_tier)gd_as_int(arguments[1]);
    return gd_int(is_ready(self) && succeeded(self, flinch_push(self->stage->world, self->id, &def, &tier))
                      ? tier
                      : FLINCH_TIER_NONE);
}

static gd_variant hit_stop(void *instance, const gd_variant *arguments) {
    modifier *self = instance;
    if (is_ready(self))
        succeeded(self, flinch_hit_stop(self->stage->world, self->id, gd_as_float(arguments[0])));
    return GD_NULL;
}

/* NULL for a world that has no characters. */
static stage *stage_for_all(gd_variant world) {
    stage *found = stage_find(gd_as_object(world));
    if (found)
        stage_refresh(found);
    return found;
}

static void complain_for_all(const stage *in, const char *method) {
    gd.print_error(gd_format("%s.", flinch_world_error(in->world)->message), method, "flinch", 0, false);
}

static gd_variant cast(void *none, const gd_variant *arguments) {
    (void)none;
    const stage *in = stage_for_all(arguments[0]);
    vec3 from = gd_as_vec3(arguments[1]);
    flinch_cast_def def = flinch_default_cast_def(gd_position(from), v3_sub(gd_as_vec3(arguments[2]), from));
    flinch_cast_result skin = {.found = false};
    def.radius = gd_as_float(arguments[3]);
    def.ignore = in ? stage_character_of(in, gd_as_object(arguments[4])) : def.ignore;
    if (in && flinch_cast(in->world, &def, &skin) != FLINCH_OK)
        complain_for_all(in, "FlinchModifier3D.cast");
    gd_container *result = gd_new(GD(DICTIONARY));
    if (in && skin.found) {
        const modifier *met = in->characters[skin.character.index];
        gd_put(result, "character", gd_from_object(met->instance.object));
        gd_put(result, "position", gd_vec3(gd_point(skin.point)));
        gd_put(result, "normal", gd_vec3(skin.normal));
        gd_put(result, "bone", modifier_bone_name(met, skin.joint));
    }
    return gd_wrap(GD(DICTIONARY), result);
}

static gd_variant blast(void *none, const gd_variant *arguments) {
    (void)none;
    const stage *in = stage_for_all(arguments[0]);
    flinch_blast_def def = flinch_default_blast_def();
    int32_t count = 0;
    def.center = gd_position(gd_as_vec3(arguments[1]));
    def.radius = gd_as_float(arguments[2]);
    def.impulse = gd_as_float(arguments[3]);
    def.ignore = in ? stage_character_of(in, gd_as_object(arguments[4])) : def.ignore;
    if (in && flinch_blast(in->world, &def, &count) != FLINCH_OK)
        complain_for_all(in, "FlinchModifier3D.blast");
    return gd_int(count);
}

/* ---- Ragdolls ---- */

static gd_variant kill(void *instance, const gd_variant *arguments) {
    modifier *self = instance;
    flinch_kill_def def = flinch_default_kill_def();
    if (is_ready(self) && (!*gd_as_text(arguments[0]) || find_montage(self, arguments[0], &def.montage)))
        succeeded(self, flinch_kill(self->stage->world, self->id, &def));
    return GD_NULL;
}

static gd_variant get_up(void *instance, const gd_variant *arguments) {
    (void)arguments;
    modifier *self = instance;
    if (is_ready(self))
        succeeded(self, flinch_get_up(self->stage->world, self->id));
    return GD_NULL;
}

static gd_variant reset(void *instance, const gd_variant *arguments) {
    (void)arguments;
    modifier *self = instance;
    if (!is_ready(self))
        return GD_NULL;
    mat3x4 model = root_model_matrix(self);
    flinch_root root = root_of_matrix(&model);
    if (succeeded(self, flinch_character_reset(self->stage->world, self->id, &root))) {
        root_start(self);
        root_set_capsule(self, true);
        pose_read(self);
    }
    return GD_NULL;
}

static gd_variant start_ragdoll(void *instance, const gd_variant *arguments) {
    modifier *self = instance;
    flinch_ragdoll_def def = flinch_default_ragdoll_def();
    def.weight = gd_as_float(arguments[1]);
    def.drive.strength = gd_as_float(arguments[2]);
    if (is_ready(self) && find_bodies(self, arguments[0], &def.bodies))
        succeeded(self, flinch_ragdoll_start(self->stage->world, self->id, &def));
    return GD_NULL;
}

static gd_variant recover(void *instance, const gd_variant *arguments) {
    modifier *self = instance;
    flinch_ragdoll_def def = flinch_default_ragdoll_def();
    if (is_ready(self) && find_bodies(self, arguments[0], &def.bodies))
        succeeded(self, flinch_ragdoll_recover(self->stage->world, self->id, def.bodies, def.speed));
    return GD_NULL;
}

static gd_variant grab(void *instance, const gd_variant *arguments) {
    modifier *self = instance;
    flinch_grab_def def = flinch_default_grab_def(FLINCH_NONE, gd_position(gd_as_vec3(arguments[1])));
    def.strength = gd_as_float(arguments[2]);
    if (is_ready(self) && find_joint(self, arguments[0], &def.joint))
        succeeded(self, flinch_ragdoll_grab(self->stage->world, self->id, &def));
    return GD_NULL;
}

static gd_variant pull(void *instance, const gd_variant *arguments) {
    modifier *self = instance;
    int32_t joint;
    if (is_ready(self) && find_joint(self, arguments[0], &joint))
        succeeded(self, flinch_ragdoll_pull(self->stage->world, self->id, joint,
                                            gd_position(gd_as_vec3(arguments[1]))));
    return GD_NULL;
}

static gd_variant let_go(void *instance, const gd_variant *arguments) {
    (void)arguments;
    modifier *self = instance;
    if (is_ready(self))
        succeeded(self, flinch_ragdoll_let_go(self->stage->world, self->id));
    return GD_NULL;
}

/* ---- Montages ---- */

static flinch_playback playback_of(const modifier *self) {
    flinch_playback playback;
    assert_ok(flinch_character_playback(self->stage->world, self->id, &playback));
    return playback;
}

static gd_variant play(void *instance, const gd_variant *arguments) {
    modifier *self = instance;
    flinch_play_def def = flinch_default_play_def(FLINCH_NONE);
    flinch_instance played;
    flinch_instance_info info;
    def.rate = gd_as_float(arguments[1]);
    def.section = *gd_as_text(arguments[2]) ? gd_as_text(arguments[2]) : NULL;
    def.mirror = gd_as_bool(arguments[3]);
    if (!is_ready(self) || !find_montage(self, arguments[0], &def.montage) ||
        !succeeded(self, flinch_character_play(self->stage->world, self->id, &def, &played)))
        return gd_float(0);
    flinch_playback playback = playback_of(self);
    return gd_float(flinch_player_query(playback.set, playback.player, played, &info) == FLINCH_OK
                        ? info.timing.ends_in
                        : 0);
}

/* The newest play of the montage, or with no name of any. False if none is playing, which is no error. */
static bool find_playing(modifier *self, gd_variant name, flinch_playback *playback,
                         flinch_instance *playing) {
    int32_t montage = FLINCH_NONE;
    if (!is_ready(self) || (*gd_as_text(name) && !find_montage(self, name, &montage)))
        return false;
    *playback = playback_of(self);
    *playing = flinch_player_find(playback->set, playback->player, montage);
    return *playing != 0;
}

static gd_variant stop(void *self, const gd_variant *arguments) {
    flinch_playback playback;
    flinch_instance playing;
    double blend = gd_as_float(arguments[1]);
    if (find_playing(self, arguments[0], &playback, &playing))
        succeeded(self, *gd_as_text(arguments[0]) ? flinch_player_stop(&playback, playing, blend)
                                                  : flinch_player_stop_all(&playback, blend));
    return GD_NULL;
}

static gd_variant is_playing(void *self, const gd_variant *arguments) {
    flinch_playback playback;
    flinch_instance playing;
    return gd_bool(character_refresh(self) && find_playing(self, arguments[0], &playback, &playing));
}

static gd_variant jump_to_section(void *self, const gd_variant *arguments) {
    flinch_playback playback;
    flinch_instance playing;
    if (find_playing(self, arguments[0], &playback, &playing))
        succeeded(self,
                  flinch_player_jump(&playback, playing, gd_as_text(arguments[1]), FLINCH_DEFAULT_BLEND));
    return GD_NULL;
}

static gd_variant set_next_section(void *self, const gd_variant *arguments) {
    flinch_playback playback;
    flinch_instance playing;
    const char *next = gd_as_text(arguments[2]);
    if (find_playing(self, arguments[0], &playback, &playing))
        succeeded(self,
                  flinch_player_set_next(&playback, playing, gd_as_text(arguments[1]), *next ? next : NULL));
    return GD_NULL;
}

static gd_variant set_warp_target(void *instance, const gd_variant *arguments) {
    modifier *self = instance;
    mat3x4 matrix = gd_matrix_of(gd_unwrap(GD(TRANSFORM3D), arguments[1]));
    flinch_root target = root_of_matrix(&matrix);
    if (is_ready(self))
        succeeded(self,
                  flinch_character_set_warp(self->stage->world, self->id, gd_as_text(arguments[0]), &target));
    return GD_NULL;
}

/* ---- Queries. With no character, these answer as for one that stands. ---- */

static flinch_character_info info_of(modifier *self) {
    return character_refresh(self) ? modifier_info(self)
                                   : (flinch_character_info){.capsule = true, .movement = true};
}

static gd_variant can_move(void *self, const gd_variant *arguments) {
    (void)arguments;
    return gd_bool(info_of(self).movement);
}

static gd_variant get_state(void *self, const gd_variant *arguments) {
    (void)arguments;
    return gd_int(info_of(self).state);
}

static gd_variant is_dead(void *self, const gd_variant *arguments) {
    (void)arguments;
    return gd_bool(info_of(self).dead);
}

static gd_variant get_total_mass(void *self, const gd_variant *arguments) {
    (void)arguments;
    return gd_float(info_of(self).mass);
}

static gd_variant get_bone_transform(void *instance, const gd_variant *arguments) {
    modifier *self = instance;
    mat3x4 matrix = mat_identity();
    flinch_placement shown;
    int32_t joint;
    if (is_ready(self) && find_joint(self, arguments[0], &joint) &&
        flinch_character_joint(self->stage->world, self->id, joint, &shown) == FLINCH_OK)
        matrix = mat_rigid(shown.rotation, gd_point(shown.position));
    return gd_from_matrix(&matrix);
}

static gd_variant get_warnings(void *self, const gd_variant *arguments) {
    (void)arguments;
    character_refresh(self);
    return gd_wrap(GD(PACKED_STRING_ARRAY), gd_unwrap(GD(PACKED_STRING_ARRAY), ((modifier *)self)->warnings));
}

static gd_variant rebuild(void *instance, const gd_variant *arguments) {
    (void)arguments;
    modifier *self = instance;
    if (self->asset)
        self->asset->key = 0;
    self->is_stale = true;
    return GD_NULL;
}

/* ---- The table ---- */

#define TIER "FlinchModifier3D.Tier"
#define NEEDS(name, of_type)                                                                                 \
    { name, .type = GD(of_type) }
#define MAY_HAVE(name, of_type, value)                                                                       \
    { name, GD(of_type), NULL, true, value }
#define GIVES(of_type)                                                                                       \
    { .type = GD(of_type) }
#define GIVES_TIER                                                                                           \
    { .type = GD(INT), .class_name = TIER }
#define MAX_TIER                                                                                             \
    { "max_tier", GD(INT), TIER, true, FLINCH_TIER_KNOCK_DOWN }
#define WORLD                                                                                                \
    { "world", GD(OBJECT), .class_name = "World3D" }
#define IGNORE                                                                                               \
    { "ignore", GD(OBJECT), "FlinchModifier3D", true, 0 }
#define STATIC GDEXTENSION_METHOD_FLAG_STATIC

// clang-format off
const gd_method modifier_methods[] = {
    {"hit", hit, GIVES_TIER,
     .parameters = {NEEDS("point", VECTOR3), NEEDS("direction", VECTOR3), NEEDS("impulse", FLOAT), MAX_TIER}},
    {"hit_bone", hit_bone, GIVES_TIER,
     .parameters = {NEEDS("bone", STRING_NAME), NEEDS("direction", VECTOR3), NEEDS("impulse", FLOAT), MAX_TIER}},
    {"push", push, GIVES_TIER, .parameters = {NEEDS("velocity", VECTOR3), MAX_TIER}},
    {"hit_stop", hit_stop, .parameters = {NEEDS("seconds", FLOAT)}},
    {"cast", cast, GIVES(DICTIONARY),
     {WORLD, NEEDS("from", VECTOR3), NEEDS("to", VECTOR3), MAY_HAVE("radius", FLOAT, 0), IGNORE}, STATIC},
    {"blast", blast, GIVES(INT),
     {WORLD, NEEDS("center", VECTOR3), NEEDS("radius", FLOAT), NEEDS("impulse", FLOAT), IGNORE}, STATIC},
    {"kill", kill, .parameters = {MAY_HAVE("montage", STRING_NAME, 0)}},
    {"get_up", .run = get_up},
    {"reset", .run = reset},
    {"start_ragdoll", start_ragdoll,
     .parameters = {MAY_HAVE("from_bone", STRING_NAME, 0), MAY_HAVE("weight", FLOAT, 1), MAY_HAVE("drive", FLOAT, 0)}},
    {"recover", recover, .parameters = {MAY_HAVE("from_bone", STRING_NAME, 0)}},
    {"grab", grab, .parameters = {NEEDS("bone", STRING_NAME), NEEDS("target", VECTOR3), MAY_HAVE("strength", FLOAT, 0)}},
    {"pull", pull, .parameters = {NEEDS("bone", STRING_NAME), NEEDS("target", VECTOR3)}},
    {"let_go", .run = let_go},
    {"play", play, GIVES(FLOAT),
     .parameters = {NEEDS("montage", STRING_NAME), MAY_HAVE("rate", FLOAT, 1), MAY_HAVE("section", STRING_NAME, 0),
                    MAY_HAVE("mirror", BOOL, false)}},
    {"stop", stop, .parameters = {MAY_HAVE("montage", STRING_NAME, 0), MAY_HAVE("blend", FLOAT, FLINCH_DEFAULT_BLEND)}},
    {"is_playing", is_playing, GIVES(BOOL), .parameters = {MAY_HAVE("montage", STRING_NAME, 0)}},
    {"jump_to_section", jump_to_section, .parameters = {NEEDS("montage", STRING_NAME), NEEDS("section", STRING_NAME)}},
    {"set_next_section", set_next_section,
     .parameters = {NEEDS("montage", STRING_NAME), NEEDS("section", STRING_NAME), NEEDS("next", STRING_NAME)}},
    {"set_warp_target", set_warp_target, .parameters = {NEEDS("name", STRING_NAME), NEEDS("target", TRANSFORM3D)}},
    {"can_move", can_move, .result = GIVES(BOOL)},
    {"get_state", get_state, .result = {.type = GD(INT), .class_name = "FlinchModifier3D.State"}},
    {"is_dead", is_dead, .result = GIVES(BOOL)},
    {"get_total_mass", get_total_mass, .result = GIVES(FLOAT)},
    {"get_bone_transform", get_bone_transform, GIVES(TRANSFORM3D), .parameters = {NEEDS("bone", STRING_NAME)}},
    {"get_warnings", get_warnings, .result = GIVES(PACKED_STRING_ARRAY)},
    {"rebuild", .run = rebuild},
    {0}};
// clang-format on
