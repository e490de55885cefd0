#include "scene/report.h"
#include "scene/values.h"

#include <stdlib.h>

typedef struct subject {
    runner *run;
    int32_t character;
    flinch_world *world;
    flinch_character_id id;
    const flinch_rig *rig;
} subject;

static subject subject_of(runner *run, int32_t character) {
    return (subject){run, character, runner_world(run), runner_character(run, character),
                     character == FLINCH_NONE ? NULL : runner_scene(run)->characters[character].rig};
}

static const char *joint_name(const subject *s, int32_t joint) {
    return joint == FLINCH_NONE ? NULL
                                : flinch_skeleton_data(flinch_rig_data(s->rig)->skeleton)->names[joint];
}

/* Takes both. NULL if either is. */
static json_t *joined(json_t *object, json_t *more) {
    if (json_object_update_new(object, more) == 0)
        return object;
    json_decref(object);
    return NULL;
}

static json_t *standing_json(const subject *s, const char *event) {
    flinch_character_info info;
    if (flinch_character_query(s->world, s->id, &info) != FLINCH_OK)
        return NULL;
    json_t *joints = json_object(), *weights = json_object();
    flinch_placement placement;
    for (int32_t joint = 0; flinch_character_joint(s->world, s->id, joint, &placement) == FLINCH_OK; joint++)
        json_object_set_new(joints, joint_name(s, joint), point_json(placement.position));
    flinch_body_info body;
    for (int32_t i = 0; i < flinch_rig_data(s->rig)->body_count; i++)
        if (flinch_ragdoll_query_body(s->world, s->id, i, &body) == FLINCH_OK)
            json_object_set_new(weights, joint_name(s, flinch_rig_body_joint(s->rig, i)),
                                number_json((double)body.weight));
    return json_pack("{ss ss so so sb sb sb sb so so}", "event", event, "state",
                     flinch_state_name(info.state), "root", point_json(info.root.position), "heading",
                     number_json((double)(info.root.heading / radians(1))), "capsule", info.capsule,
                     "movement", info.movement, "dead", info.dead, "asleep", info.asleep, "joints", joints,
                     "weights", weights);
}

static json_t *contacts_json(const subject *s) {
    enum {
        MOST = FLINCH_MAX_REGIONS * FLINCH_MAX_REGION_CONTACTS
    };
    flinch_dent_contact contacts[MOST];
    int32_t count = flinch_dents_contacts(flinch_character_dents(s->world, s->id),
                                          flinch_character_draw_data(s->world, s->id).joints, contacts, MOST);
    json_t *list = json_array();
    for (const flinch_dent_contact *c = contacts; c < contacts + min_i(count, MOST); c++) {
        const char *slot = runner_slot_name(s->run, c->slot);
        json_array_append_new(list, json_pack("{ss si ss so}", "region",
                                              flinch_rig_profile(s->rig)->regions[c->region].name, "priority",
                                              c->priority, "slot", slot ? slot : "", "weight",
                                              number_json((double)c->weight)));
    }
    return list;
}

static json_t *vertices_json(const flinch_draw_data *draw, const vec3 *positions, const vec3 *normals,
                             int32_t count) {
    mat3x4 back = mat_inverse(&draw->to_world);
    json_t *points = json_array(), *directions = json_array();
    for (int32_t i = 0; i < count; i++) {
        vec3 normal = v3(v3_dot(mat_column(&back, 0), normals[i]), v3_dot(mat_column(&back, 1), normals[i]),
                         v3_dot(mat_column(&back, 2), normals[i]));
        json_array_append_new(points,
                              point_json(dv3_add(draw->position, mat_vector(&draw->to_world, positions[i]))));
        json_array_append_new(directions, vector_json(v3_unit_or(normal, normal)));
    }
    return json_pack("{so so}", "positions", points, "normals", directions);
}

static json_t *bounds_json(const flinch_draw_data *draw, const vec3 *positions, int32_t count) {
    if (count == 0)
        return json_null();
    vec3 low = v3(INFINITY, INFINITY, INFINITY), high = v3_scale(low, -1);
    for (int32_t i = 0; i < count; i++) {
        low = v3_min(low, mat_vector(&draw->to_world, positions[i]));
        high = v3_max(high, mat_vector(&draw->to_world, positions[i]));
    }
    return json_pack("[oo]", point_json(dv3_add(draw->position, low)),
                     point_json(dv3_add(draw->position, high)));
}

static json_t *skin_json(const subject *s, bool vertices) {
    const flinch_mesh *mesh = flinch_rig_data(s->rig)->mesh;
    int32_t count = mesh ? flinch_mesh_data(mesh)->vertex_count : 0;
    vec3 *positions = calloc(2 * (size_t)count + 1, sizeof(vec3));
    if (!positions)
        return NULL;
    flinch_draw_data draw = flinch_character_draw_data(s->world, s->id);
    json_t *keys = NULL;
    if (!mesh || runner_skin(s->run, s->character, positions, positions + count) == FLINCH_OK)
        keys = json_pack("{so so}", "bounds", bounds_json(&draw, positions, count), "contacts",
                         mesh ? contacts_json(s) : json_array());
    if (keys && vertices)
        keys = joined(keys, vertices_json(&draw, positions, positions + count, count));
    free(positions);
    return keys;
}

static json_t *montage_json(const subject *s, const flinch_montage_event *event) {
    json_t *keys =
        json_pack("{ss ss sI ss*}", "event", flinch_montage_event_kind_name(event->kind), "montage",
                  flinch_montage_data(flinch_rig_montages(s->rig), event->montage)->name, "instance",
                  (json_int_t)event->instance, "name", event->name);
    if (event->kind != FLINCH_MONTAGE_STARTED)
        return keys;
    const flinch_timing *timing = &event->timing;
    return joined(keys,
                  json_pack("{so so so so}", "length", number_json(timing->length), "duration",
                            number_json(timing->duration), "blend_out_in", number_json(timing->blend_out_in),
                            "ends_in", number_json(timing->ends_in)));
}

static json_t *hit_json(const subject *s, const flinch_hit_event *hit) {
    json_t *keys = json_pack("{ss ss ss? so}", "event", "hit", "tier", flinch_tier_name(hit->tier), "joint",
                             joint_name(s, hit->joint), "point", point_json(hit->point));
    return hit->collision ? joined(keys, json_pack("{so ss?}", "impulse", number_json((double)hit->impulse),
                                                   "by", report_party(s->run, hit->by)))
                          : keys;
}

static json_t *impact_json(const subject *s, const flinch_impact_event *impact) {
    return json_pack("{ss ss? so so so so ss?}", "event", "impact", "joint", joint_name(s, impact->joint),
                     "point", point_json(impact->point), "normal", vector_json(impact->normal), "speed",
                     number_json((double)impact->speed), "impulse", number_json((double)impact->impulse),
                     "other", report_party(s->run, impact->other));
}

static json_t *world_json(const subject *s, const flinch_event *event) {
    const char *name = flinch_event_kind_name(event->kind);
    switch (event->kind) {
    case FLINCH_EVENT_MONTAGE:
        return montage_json(s, &event->as.montage);
    case FLINCH_EVENT_CLIP_NOTIFY:
        return json_pack("{ss ss ss sb}", "event", name, "clip",
                         flinch_montage_data(flinch_rig_montages(s->rig), event->as.montage.montage)->name,
                         "name", event->as.montage.name, "mirrored", event->as.montage.mirrored);
    case FLINCH_EVENT_STATE:
        return json_pack("{ss ss sb sb}", "event", name, "state", flinch_state_name(event->as.state.state),
                         "capsule", event->as.state.capsule, "movement", event->as.state.movement);
    case FLINCH_EVENT_HIT:
        return hit_json(s, &event->as.hit);
    case FLINCH_EVENT_IMPACT:
        return impact_json(s, &event->as.impact);
    case FLINCH_EVENT_GRAB_BROKE:
        return json_pack("{ss ss? so}", "event", name, "joint", joint_name(s, event->as.grab_broke.joint),
                         "point", point_json(event->as.grab_broke.point));
    case FLINCH_EVENT_GET_UP:
        return json_pack("{ss ss so}", "event", name, "facing",
                         event->as.get_up.facing == FLINCH_FACING_DOWN ? "down" : "up", "root",
                         point_json(event->as.get_up.position));
    case FLINCH_EVENT_PHYSICS_FAILED:
        return json_pack("{ss ss}", "event", name, "reason", flinch_status_name(event->as.failure));
    default:
        return json_pack("{ss}", "event", name);
    }
}

static json_t *event_json(const subject *s, const runner_event *event) {
    switch (event->kind) {
    case RUNNER_WORLD:
        return world_json(s, event->world);
    case RUNNER_PROBE:
        return joined(standing_json(s, "probe"), skin_json(s, event->action->as.vertices));
    case RUNNER_REFUSED: /* a message that was cut short inside a character is not UTF-8, and is left out */
        return json_pack(
            "{ss ss ss so*}", "event", "refused", "reason", flinch_status_name(event->refusal->status), "do",
            scene_verb_name(event->action->verb), "message", json_string(event->refusal->message));
    default:
        return json_pack("{ss si}", "event", "events_dropped", "count", event->dropped);
    }
}

static bool print_line(FILE *stream, runner *run, double time, int32_t character, json_t *keys) {
    const char *name = character == FLINCH_NONE ? NULL : runner_scene(run)->characters[character].name;
    json_t *line = json_pack("{sf ss?}", "t", time, "character", name);
    return print_json_line(stream, joined(line, keys));
}

bool report_json(FILE *stream, runner *run, const runner_event *event) {
    subject s = subject_of(run, event->character);
    return print_line(stream, run, event->time, event->character, event_json(&s, event));
}

bool report_frame_json(FILE *stream, runner *run, int32_t character) {
    subject s = subject_of(run, character);
    return print_line(stream, run, runner_time(run), character, standing_json(&s, "frame"));
}
