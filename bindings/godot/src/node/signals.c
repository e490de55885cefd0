/* Flinch's events, as signals. */
#include "node/modifier.h"

#define NAME(name)                                                                                           \
    { name, .type = GD(STRING_NAME) }
#define VECTOR(name)                                                                                         \
    { name, .type = GD(VECTOR3) }
#define NUMBER(name)                                                                                         \
    { name, .type = GD(FLOAT) }
#define FLAG(name)                                                                                           \
    { name, .type = GD(BOOL) }
#define NODE(name)                                                                                           \
    { name, GD(OBJECT), .class_name = "Node3D" }

// clang-format off
const gd_signal modifier_signals[] = {
    {"hit_taken", {{"tier", GD(INT), .class_name = "FlinchModifier3D.Tier"}, NAME("bone"), VECTOR("point"),
                   VECTOR("direction"), NUMBER("impulse"), NODE("by")}},
    {"state_changed", {{"state", GD(INT), .class_name = "FlinchModifier3D.State"}}},
    {"movement_changed", {FLAG("enabled")}},
    {"capsule_changed", {FLAG("enabled")}},
    {"root_moved", {VECTOR("offset"), NUMBER("turn")}},
    {.name = "stagger_began"},
    {.name = "stagger_ended"},
    {"get_up_began", {FLAG("face_up")}},
    {.name = "get_up_blocked"},
    {.name = "out_of_world"},
    {"impact", {NAME("bone"), VECTOR("point"), VECTOR("normal"), NUMBER("speed"), NUMBER("impulse"), NODE("other")}},
    {"grab_broke", {NAME("bone")}},
    {"montage_started", {NAME("montage")}},
    {"montage_section", {NAME("montage"), NAME("section")}},
    {"montage_notify", {NAME("montage"), NAME("notify")}},
    {"montage_notify_began", {NAME("montage"), NAME("notify")}},
    {"montage_notify_ended", {NAME("montage"), NAME("notify")}},
    {"montage_blending_out", {NAME("montage")}},
    {"montage_finished", {NAME("montage"), FLAG("interrupted")}},
    {0}};
// clang-format on

#define EMIT(name, ...)                                                                                      \
    signals_emit(self, name, (gd_variant[]){__VA_ARGS__}, COUNT_OF(((gd_variant[]){__VA_ARGS__})))

static void emit_from(gd_variant node, const char *name, const gd_variant *arguments, int32_t count) {
    gd_variant all[GD_MAX_PARAMETERS + 1] = {gd_name(name)};
    for (int32_t i = 0; i < count; i++)
        all[i + 1] = arguments[i];
    if (gd_as_object(node))
        gd_call(node, "emit_signal", all, count + 1);
}

void signals_emit(const modifier *self, const char *name, const gd_variant *arguments, int32_t count) {
    emit_from(gd_from_object(self->instance.object), name, arguments, count);
}

gd_variant modifier_bone_name(const modifier *self, int32_t joint) {
    int32_t bone = joint > 0 ? self->asset->bone_of_joint[joint] : -1;
    return gd_name(bone >= 0 && bone < Skeleton3D_get_bone_count(self->skeleton)
                       ? Skeleton3D_get_bone_name(self->skeleton, bone)
                       : "");
}

static gd_variant node_of(flinch_party party) {
    gd_object object = gd.object_get_instance_from_id(party.user_data);
    return gd_is(object, "Node3D") ? gd_from_object(object) : GD_NULL;
}

static void report_state(modifier *self, flinch_state_event now) {
    flinch_state_event was = self->reported;
    gd_variant node = gd_from_object(self->instance.object);
    self->reported = now;
    if (now.capsule != was.capsule)
        emit_from(node, "capsule_changed", (gd_variant[]){gd_bool(now.capsule)}, 1);
    if (now.movement != was.movement)
        emit_from(node, "movement_changed", (gd_variant[]){gd_bool(now.movement)}, 1);
    if (now.state != was.state)
        emit_from(node, "state_changed", (gd_variant[]){gd_int(now.state)}, 1);
}

static void report_montage(const modifier *self, const flinch_montage_event *event) {
    static const char *const named[] = {[FLINCH_MONTAGE_SECTION] = "montage_section",
                                        [FLINCH_MONTAGE_NOTIFY] = "montage_notify",
                                        [FLINCH_MONTAGE_NOTIFY_BEGIN] = "montage_notify_began",
                                        [FLINCH_MONTAGE_NOTIFY_END] = "montage_notify_ended"};
    gd_variant montage = gd_name(rig_asset_montage_name(self->asset, event->montage));
    if (event->kind == FLINCH_MONTAGE_STARTED)
        EMIT("montage_started", montage);
    else if (event->kind <= FLINCH_MONTAGE_NOTIFY_END)
        EMIT(named[event->kind], montage, gd_name(event->name));
    else if (event->kind == FLINCH_MONTAGE_BLEND_OUT)
        EMIT("montage_blending_out", montage);
    else if (event->kind == FLINCH_MONTAGE_COMPLETED || event->kind == FLINCH_MONTAGE_INTERRUPTED)
        EMIT("montage_finished", montage, gd_bool(event->kind == FLINCH_MONTAGE_INTERRUPTED));
}

void signals_report(modifier *self, const flinch_event *event) {
    const flinch_hit_event *hit = &event->as.hit;
    const flinch_impact_event *impact = &event->as.impact;
    switch (event->kind) {
    case FLINCH_EVENT_MONTAGE:
        report_montage(self, &event->as.montage);
        break;
    case FLINCH_EVENT_STATE:
        report_state(self, event->as.state);
        break;
    case FLINCH_EVENT_HIT:
        EMIT("hit_taken", gd_int(hit->tier), modifier_bone_name(self, hit->joint),
             gd_vec3(gd_point(hit->point)), gd_vec3(hit->direction), gd_float(hit->impulse),
             node_of(hit->by));
        break;
    case FLINCH_EVENT_IMPACT:
        EMIT("impact", modifier_bone_name(self, impact->joint), gd_vec3(gd_point(impact->point)),
             gd_vec3(impact->normal), gd_float(impact->speed), gd_float(impact->impulse),
             node_of(impact->other));
        break;
    case FLINCH_EVENT_GET_UP:
        EMIT("get_up_began", gd_bool(event->as.get_up.facing == FLINCH_FACING_UP));
        break;
    case FLINCH_EVENT_GRAB_BROKE:
        EMIT("grab_broke", modifier_bone_name(self, event->as.grab_broke.joint));
        break;
    case FLINCH_EVENT_STAGGER_BEGAN:
    case FLINCH_EVENT_STAGGER_ENDED:
    case FLINCH_EVENT_GET_UP_BLOCKED:
    case FLINCH_EVENT_OUT_OF_WORLD:
        signals_emit(self, flinch_event_kind_name(event->kind), NULL, 0);
        break;
    case FLINCH_EVENT_PHYSICS_FAILED:
        modifier_complain(self, gd_format("the physics engine has lost the character's bodies (%s)",
                                          flinch_status_name(event->as.failure)));
        break;
    default:
        break;
    }
}

void modifier_complain(const modifier *self, const char *problem) {
    gd_object node = self->instance.object;
    gd.print_error(
        gd_format("%s: %s.", Node_is_inside_tree(node) ? Node_get_path(node) : Node_get_name(node), problem),
        "FlinchModifier3D", "flinch", 0, false);
}
