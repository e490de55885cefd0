#include "places.h"

static const flinch_profile *combo_profile(void) {
    static const flinch_section_def sections[] = {{.name = "wind_up"},
                                                  {.name = "swing", .start = 0.3, .next = "swing"},
                                                  {.name = "recover", .start = 0.8}};
    static const flinch_notify_def notifies[] = {{.name = "step", .time = 0.1},
                                                 {.name = "blade", .time = 0.35, .duration = 0.3},
                                                 {.name = "choose", .time = 0.7, .branching = true}};
    static flinch_segment_def segment;
    static flinch_montage_def combo;
    static flinch_profile profile;
    segment = flinch_default_segment_def("flinch_walk");
    segment.end = 1;
    combo = flinch_default_montage_def("combo");
    combo.segments = &segment;
    combo.segment_count = 1;
    combo.sections = sections;
    combo.section_count = 3;
    combo.notifies = notifies;
    combo.notify_count = 3;
    profile = flinch_default_profile();
    profile.montages = &combo;
    profile.montage_count = 1;
    return &profile;
}

static dvec3 turned(place where, dvec3 p) {
    return where.up == FLINCH_UP_Z ? dv3(p.x, -p.z, p.y) : p;
}

vec3 direction_at(place where, vec3 direction) {
    return to_floats(turned(where, to_doubles(direction)));
}

dvec3 point_at(place where, vec3 point) {
    return dv3_scale(turned(where, dv3_add(where.origin, point)), where.units_per_meter);
}

stage_def stage_at(place where) {
    stage_def def = default_stage();
    def.profile = combo_profile();
    def.world.up = where.up;
    def.world.units_per_meter = where.units_per_meter;
    def.world.floor_limit = -20;
    def.engine.gravity = direction_at(where, def.engine.gravity);
    def.engine.ground_normal = direction_at(where, def.engine.ground_normal);
    def.engine.origin = def.engine.ground_point = turned(where, where.origin);
    def.character.position = point_at(where, v3(0, 0, 0));
    return def;
}

figure_points points_at(const stage *on, place where) {
    figure_points points = {.count = flinch_character_draw_data(on->world, on->actor).joint_count};
    for (int32_t j = 0; j < points.count; j++) {
        flinch_placement joint;
        /* A joint above the bodies stays with the root, and carries no skin. */
        int32_t shown = flinch_rig_joint_body(on->rig, j) < 0 ? flinch_rig_body_joint(on->rig, 0) : j;
        check_ok(flinch_character_joint(on->world, on->actor, shown, &joint));
        dvec3 p = dv3_scale(joint.position, 1.0 / where.units_per_meter);
        points.at[j] = dv3_sub(where.up == FLINCH_UP_Z ? dv3(p.x, p.z, -p.y) : p, where.origin);
        check(v3_finite(points.at[j]), "joint %d is not finite", j);
    }
    return points;
}
