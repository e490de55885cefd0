/* The node's properties, and its life in the tree. */
#include "node/modifier.h"

#define TUNING_ENTRY(name, type, value, range, group)                                                        \
    [PROPERTY_TUNING_##name] = {{#name, GD(type), .initial = (value)},                                       \
                                GD(type) == GD(FLOAT) ? Global_PROPERTY_HINT_RANGE : 0,                      \
                                range,                                                                       \
                                group},
#define NODE_ENTRY(name, class, group)                                                                       \
    { {name, .type = GD(NODE_PATH)}, Global_PROPERTY_HINT_NODE_PATH_VALID_TYPES, class, group }
#define LAYERS_ENTRY(name, group)                                                                            \
    { {name, GD(INT), .initial = 1}, Global_PROPERTY_HINT_LAYERS_3D_PHYSICS, NULL, group }

// clang-format off
static const gd_property properties[PROPERTY_COUNT + 1] = {
    [PROPERTY_PROFILE] = {{"profile", GD(OBJECT), .class_name = "JSON"}, Global_PROPERTY_HINT_RESOURCE_TYPE, "JSON", NULL},
    [PROPERTY_MONTAGES] = {{"montages", GD(ARRAY), .class_name = "FlinchMontage"}, .group = "Animation"},
    [PROPERTY_ANIMATION_MIXER] = NODE_ENTRY("animation_mixer", "AnimationMixer", NULL),
    [PROPERTY_AUTO_IDLE] = {.value = {"auto_idle", GD(BOOL), .initial = true}},
    [PROPERTY_BODY] = NODE_ENTRY("body", "Node3D", "Body"),
    [PROPERTY_PIVOT] = NODE_ENTRY("pivot", "Node3D", NULL),
    [PROPERTY_MOVE_BODY] = {.value = {"move_body", GD(BOOL), .initial = true}},
    [PROPERTY_COLLISION_LAYER] = LAYERS_ENTRY("collision_layer", "Collision"),
    [PROPERTY_COLLISION_MASK] = LAYERS_ENTRY("collision_mask", NULL),
    [PROPERTY_HIT_BY_BODIES] = {.value = {"hit_by_bodies", GD(BOOL), .initial = true}},
    TUNING_VALUES(TUNING_ENTRY)
    [PROPERTY_DENT_INTENSITY] = {{"dent_intensity", GD(FLOAT), .initial = 1}, Global_PROPERTY_HINT_RANGE,
                                 "0,3,0.01,or_greater,suffix:x", "Detail"},
    [PROPERTY_PLANT_FEET] = {.value = {"plant_feet", .type = GD(BOOL)}},
    [PROPERTY_SIMPLE_BODIES] = {.value = {"simple_bodies", .type = GD(BOOL)}},
    [PROPERTY_DRAW_BODIES] = {{"draw_bodies", .type = GD(BOOL)}, .group = "Debug"},
};
// clang-format on

static const gd_constant constants[] = {{"TIER_NONE", "Tier", FLINCH_TIER_NONE},
                                        {"TIER_FLINCH", "Tier", FLINCH_TIER_FLINCH},
                                        {"TIER_STAGGER", "Tier", FLINCH_TIER_STAGGER},
                                        {"TIER_KNOCK_DOWN", "Tier", FLINCH_TIER_KNOCK_DOWN},
                                        {"STATE_ANIMATED", "State", FLINCH_STATE_ANIMATED},
                                        {"STATE_RAGDOLL", "State", FLINCH_STATE_RAGDOLL},
                                        {"STATE_GETTING_UP", "State", FLINCH_STATE_GETTING_UP},
                                        {0}};

static bool needs_new_character(modifier_property property) {
    switch (property) {
    case PROPERTY_AUTO_IDLE:
    case PROPERTY_MOVE_BODY:
    case PROPERTY_COLLISION_LAYER:
    case PROPERTY_COLLISION_MASK:
    case PROPERTY_HIT_BY_BODIES:
        return false;
    default:
        return property < PROPERTY_DENT_INTENSITY;
    }
}

static void changed(void *instance, int32_t property) {
    modifier *self = instance;
    if (needs_new_character((modifier_property)property) || Engine_is_editor_hint())
        self->is_stale = true;
    if (self->asset)
        character_configure(self);
}

static void notified(void *instance, int32_t notification) {
    modifier *self = instance;
    if (notification == Node3D_NOTIFICATION_ENTER_WORLD) {
        self->is_stale = true;
        stage_join(self);
    } else if (notification == Node3D_NOTIFICATION_EXIT_WORLD && self->stage) {
        character_drop(self);
        gd_keep(&self->warnings, GD_NULL);
        stage_leave(self);
    } else if (notification == Node_NOTIFICATION_EDITOR_POST_SAVE)
        self->is_stale = true; /* the nodes and resources round it may have been edited */
}

static void process_modification(void *instance, void *result) {
    (void)result;
    modifier *self = instance;
    if (!self->stage || ((self->is_stale || !self->asset) && !character_refresh(self)))
        return;
    if (Skeleton3D_get_bone_count(self->skeleton) != self->asset->joint_count - 1) {
        self->is_stale = true;
        return;
    }
    pose_take(self);
    if (stage_show(self->stage))
        pose_compute(self);
    if (!Engine_is_editor_hint())
        pose_apply(self);
}

static void get_configuration_warnings(void *instance, void *result) {
    PackedStringArray_append_array(result,
                                   gd_unwrap(GD(PACKED_STRING_ARRAY), ((modifier *)instance)->warnings));
}

static const gd_override overrides[] = {{"_process_modification", process_modification},
                                        {"_get_configuration_warnings", get_configuration_warnings},
                                        {0}};

gd_class modifier_class = {.name = "FlinchModifier3D",
                           .parent = "SkeletonModifier3D",
                           .size = sizeof(modifier),
                           .properties = properties,
                           .changed = changed,
                           .methods = modifier_methods,
                           .signals = modifier_signals,
                           .constants = constants,
                           .overrides = overrides,
                           .notified = notified};
