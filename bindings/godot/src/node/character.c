/* Making a node's character from the scene round it, and saying in words what is wrong there. */
#include "node/modifier.h"

#include <stdlib.h>

#define SCALE_TOLERANCE 0.01f
#define TALLEST_PERSON 20.0f /* m */
#define SHORTEST_PERSON 0.1f

typedef struct character_job {
    modifier *self;
    gd_container *warnings;
    rig_source source;
    gd_object body, pivot;
} character_job;

static bool warn(const character_job *job, const char *text) {
    PackedStringArray_push_back(job->warnings, text);
    return false;
}

/* Leaves `node` as it is where the path is empty. */
static bool follow_path(const character_job *job, modifier_property property, const char *class_name,
                        gd_object *node) {
    const char *path = gd_as_text(modifier_value(job->self, property));
    if (!*path)
        return true;
    *node = Node_get_node_or_null(job->self->instance.object, path);
    const char *name = modifier_class.properties[property].value.name;
    if (!gd_is(*node, class_name))
        return warn(job, gd_format("The path in %s, \"%s\", leads to no %s.", name, path, class_name));
    if (property != PROPERTY_ANIMATION_MIXER && *node != job->source.skeleton &&
        !Node_is_ancestor_of(*node, job->source.skeleton))
        return warn(job, gd_format("The node in %s, \"%s\", must have the skeleton below it.", name, path));
    return true;
}

#define READ_TUNING(name, type, ...)                                                                         \
    job->source.tuning.name = READ_##type(modifier_value(self, PROPERTY_TUNING_##name));
#define READ_FLOAT gd_as_float
#define READ_BOOL gd_as_bool

static bool find_nodes(character_job *job) {
    const modifier *self = job->self;
    gd_object skeleton = Node_get_parent(self->instance.object);
    if (!gd_is(skeleton, "Skeleton3D"))
        return warn(job, "FlinchModifier3D must be a child of a Skeleton3D. In an imported character, switch "
                         "on Editable Children to reach it.");
    job->source = rig_source_find(skeleton);
    job->source.profile = gd_as_object(modifier_value(self, PROPERTY_PROFILE));
    job->source.montages = gd_unwrap(GD(ARRAY), modifier_value(self, PROPERTY_MONTAGES));
    TUNING_VALUES(READ_TUNING)
    job->body = skeleton;
    while (job->body && !gd_is(job->body, "CharacterBody3D"))
        job->body = Node_get_parent(job->body);
    job->body = job->body ? job->body : job->source.model;
    if (!follow_path(job, PROPERTY_BODY, "Node3D", &job->body))
        return false;
    job->pivot = job->body;
    return follow_path(job, PROPERTY_PIVOT, "Node3D", &job->pivot) &&
           follow_path(job, PROPERTY_ANIMATION_MIXER, "AnimationMixer", &job->source.mixer);
}

static uint32_t add_group(const character_job *job) {
    const flinch_physics *physics = &job->self->stage->physics;
    if (!physics->context)
        return 0;
    gd_container *bodies = gd_descendants(job->body, "PhysicsBody3D");
    if (gd_is(job->body, "PhysicsBody3D"))
        Array_push_back(bodies, gd_from_object(job->body));
    gd_rid *rids = GD_SCRATCH(gd_rid, gd_count(bodies));
    for (int32_t i = 0; i < gd_count(bodies); i++)
        rids[i] = CollisionObject3D_get_rid(gd_as_object(gd_item(bodies, i)));
    return back_end_add_group(physics, (collision_group){.owner = gd_id(job->self->instance.object),
                                                         .own_bodies = rids,
                                                         .own_body_count = gd_count(bodies)});
}

void character_configure(modifier *self) {
    flinch_world *world = self->stage->world;
    uint32_t layer = (uint32_t)gd_as_int(modifier_value(self, PROPERTY_COLLISION_LAYER));
    uint32_t mask = (uint32_t)gd_as_int(modifier_value(self, PROPERTY_COLLISION_MASK));
    float intensity = clamp_f(gd_as_float(modifier_value(self, PROPERTY_DENT_INTENSITY)), 0, 100);
    flinch_detail detail = flinch_default_detail();
    detail.dents = intensity > 0;
    detail.bodies = !modifier_flag(self, PROPERTY_SIMPLE_BODIES);
    detail.plant_feet = modifier_flag(self, PROPERTY_PLANT_FEET);
    assert_ok(flinch_character_set_detail(world, self->id, &detail));
    assert_ok(flinch_character_set_intensity(
        world, self->id, intensity * flinch_rig_profile(self->asset->rig)->tuning.intensity));
    assert_ok(flinch_character_set_layers(world, self->id, layer,
                                          modifier_flag(self, PROPERTY_HIT_BY_BODIES) ? mask : 0));
    if (self->group)
        back_end_set_layers(&self->stage->physics, self->group, layer, mask);
}

void character_drop(modifier *self) {
    if (!self->asset)
        return;
    if (self->id.generation) {
        assert_ok(flinch_character_destroy(self->stage->world, self->id));
        self->stage->characters[self->id.index] = NULL;
    }
    if (self->group)
        back_end_remove_group(&self->stage->physics, self->group);
    root_set_capsule(self, true);
    dents_hide(self->asset, self->parts);
    free(self->parts);
    free(self->pose.given);
    free(self->pose.shown);
    free(self->pose.changes);
    self->asset->users--;
    self->asset = NULL;
    self->id = (flinch_character_id){0};
}

static bool create(const character_job *job, rig_asset *asset) {
    modifier *self = job->self;
    size_t joint_count = (size_t)asset->joint_count;
    self->asset = asset;
    self->skeleton = job->source.skeleton;
    self->from_model = mat_inverse(&asset->base);
    self->group = add_group(job);
    self->root = (root_link){.body = gd_id(job->body),
                             .pivot = gd_id(job->pivot),
                             .is_character_body = gd_is(job->body, "CharacterBody3D")};
    self->pose = (pose_link){.given = gd_allocate(joint_count, sizeof(flinch_transform)),
                             .shown = gd_allocate(joint_count, sizeof(flinch_transform)),
                             .changes = gd_allocate(joint_count, 1)};
    self->parts = gd_allocate((size_t)asset->part_count, sizeof(shown_part));
    for (int32_t p = 0; p < asset->part_count; p++)
        self->parts[p].instance = gd_id(job->source.meshes[p]);

    mat3x4 model = root_model_matrix(self);
    flinch_root root = root_of_matrix(&model);
    flinch_character_def def = flinch_default_character_def(asset->rig);
    def.position = root.position;
    def.heading = root.heading;
    def.scale = self->scale = root_scale_of(&model);
    def.own_pose = true;
    def.group = self->group;
    def.user_data = gd_id(self->instance.object);
    if (flinch_character_create(self->stage->world, &def, &self->id) != FLINCH_OK) {
        character_drop(self);
        return warn(job, gd_format("Flinch cannot place this character: %s.",
                                   flinch_world_error(self->stage->world)->message));
    }
    self->stage->characters[self->id.index] = self;
    character_configure(self);
    root_start(self);
    pose_take(self);
    return true;
}

static void check(const character_job *job) {
    const modifier *self = job->self;
    const flinch_rig_info *rig = flinch_rig_data(self->asset->rig);
    float height = modifier_info(self).height;
    if (!rig->mesh)
        warn(job, "No visible mesh is skinned to this skeleton, so there are no dents, and the bodies' sizes "
                  "are guesses.");
    if (!rig->body_count)
        warn(job,
             "No bodies could be derived from this skeleton, so it cannot fall. Name them in a profile.");
    if (self->asset->lies_down)
        warn(job, "The character's rest pose lies down. Rotate the model so that it stands.");
    else if (rig->humanoid && (height > TALLEST_PERSON || height < SHORTEST_PERSON))
        warn(job, gd_format("The character is %.3g m tall. Flinch works in metres: set Root Scale in the "
                            "model's import settings.",
                            (double)height));
    if (!gd_as_int(modifier_value(self, PROPERTY_COLLISION_MASK)))
        warn(job,
             "collision_mask is empty, so the character will find no ground, and fall through the level.");
    if (gd_is(job->body, "RigidBody3D") && modifier_flag(self, PROPERTY_MOVE_BODY))
        warn(job, "The body is a RigidBody3D, which Flinch cannot place. Switch move_body off, and follow "
                  "root_moved.");
    gd_container *siblings = gd_descendants(self->skeleton, modifier_class.name);
    if (gd_count(siblings) > 1 && gd_as_object(gd_item(siblings, 0)) != self->instance.object)
        warn(job, "The skeleton already has a FlinchModifier3D. One is enough.");
}

/* A new rig takes the character over in mid-fall. */
static void *save(const modifier *self, size_t *size) {
    if (!self->asset || flinch_character_save(self->stage->world, self->id, NULL, 0, size) != FLINCH_OK)
        return NULL;
    void *snapshot = gd_scratch(*size, 1);
    return flinch_character_save(self->stage->world, self->id, snapshot, *size, size) == FLINCH_OK ? snapshot
                                                                                                   : NULL;
}

static void mark_stale(void *self, const GDExtensionConstVariantPtr *arguments, GDExtensionInt count,
                       GDExtensionVariantPtr result, GDExtensionCallError *error) {
    (void)arguments;
    (void)count;
    (void)result;
    ((modifier *)self)->is_stale = true;
    error->error = GDEXTENSION_CALL_OK;
}

/* Godot drops the connection with the node. */
static void watch(modifier *self, gd_object source, const char *signal) {
    GDExtensionCallableCustomInfo2 info = {self, gd.library, gd_id(self->instance.object),
                                           .call_func = mark_stale};
    gd_container *callable = gd_cell(GD(CALLABLE));
    gd.callable_custom_create2(callable, &info);
    if (source && !Object_is_connected(source, signal, callable))
        Object_connect(source, signal, callable, 0);
}

static void watch_sources(const character_job *job) {
    watch(job->self, job->source.mixer, "animation_list_changed");
    watch(job->self, job->source.profile, "changed");
    for (int32_t i = 0; i < gd_count(job->source.montages); i++) {
        gd_object montage = gd_as_object(gd_item(job->source.montages, i));
        watch(job->self, gd_is(montage, "Resource") ? montage : NULL, "changed");
    }
}

/* Snapshots are taken between frames. One who merely stands needs none. */
static bool must_wait(const modifier *self) {
    flinch_playback playback;
    if (!self->asset || self->stage->phase == STAGE_BETWEEN_FRAMES ||
        flinch_character_playback(self->stage->world, self->id, &playback) != FLINCH_OK)
        return false;
    flinch_character_info info = modifier_info(self);
    return !info.movement || info.has_bodies || !flinch_player_idle(playback.player);
}

static void make(character_job *job) {
    modifier *self = job->self;
    size_t size = 0;
    void *snapshot = save(self, &size);
    root_link root = self->root;
    character_drop(self);
    rig_asset *asset;
    flinch_error error;
    if (!find_nodes(job))
        return;
    watch_sources(job);
    if (rig_asset_acquire(&job->source, &asset, &error) != FLINCH_OK) {
        warn(job, gd_format("Flinch cannot rig this character: %s.", error.message));
        return;
    }
    if (!create(job, asset))
        return;
    check(job);
    if (snapshot && flinch_character_load(self->stage->world, self->id, snapshot, size) == FLINCH_OK) {
        self->root.movement = root.movement;
        self->root.known = root.known;
        self->root.owed = root.owed;
        self->root.was_carried = root.was_carried;
        if (!root.movement)
            pose_read(self);
    } else
        self->reported = (flinch_state_event){FLINCH_STATE_ANIMATED, true, true, {0}};
}

static void publish_warnings(modifier *self, gd_container *warnings) {
    gd_container *old = gd_unwrap(GD(PACKED_STRING_ARRAY), self->warnings);
    gd_keep(&self->warnings, gd_wrap(GD(PACKED_STRING_ARRAY), warnings));
    if (Engine_is_editor_hint()) {
        Node_update_configuration_warnings(self->instance.object);
        return;
    }
    gd_container *each = gd_unwrap(GD(ARRAY), self->warnings);
    for (int32_t i = 0; i < gd_count(each); i++)
        if (!PackedStringArray_has(old, gd_as_text(gd_item(each, i))))
            gd.print_warning(
                gd_format("%s: %s", Node_get_path(self->instance.object), gd_as_text(gd_item(each, i))),
                "FlinchModifier3D", "flinch", 0, false);
}

static bool has_new_scale(const modifier *self) {
    vec3 scale;
    if (self->asset) {
        mat3x4 model = root_model_matrix(self);
        scale = root_scale_of(&model);
    } else
        scale = root_scale_of((mat3x4[]){Node3D_get_global_transform(self->instance.object)});
    return v3_distance(scale, self->scale) > SCALE_TOLERANCE * v3_length(self->scale);
}

bool character_refresh(modifier *self) {
    if (!self->stage)
        return false;
    if (!SkeletonModifier3D_is_active(self->instance.object)) {
        character_drop(self);
        self->is_stale = true;
        return false;
    }
    if ((self->is_stale || has_new_scale(self)) && !must_wait(self)) {
        gd_scope scope = gd_begin();
        character_job job = {.self = self, .warnings = gd_new(GD(PACKED_STRING_ARRAY))};
        self->is_stale = false;
        if (*self->stage->problem.message)
            warn(&job, self->stage->problem.message);
        make(&job);
        /* So that one which has failed is tried again at another scale, as when it grows from nothing. */
        if (!self->asset)
            self->scale = root_scale_of((mat3x4[]){Node3D_get_global_transform(self->instance.object)});
        publish_warnings(self, job.warnings);
        gd_end(scope);
    }
    return self->asset != NULL;
}
