/* One hit: where it lands, which tier it is, and what each of the three systems does about it. */
#include "command/hit.h"

#include "command/blow.h"
#include "command/skin_search.h"
#include "dent/regions.h"

/* A dent is as the region has it at this speed, in m/s, and deepens and widens by these powers of it. */
#define USUAL_DENT_SPEED 0.8f
#define DEPTH_POWER 0.4f
#define WIDTH_POWER 0.12f
#define FAINTEST_DENT 0.35f

flinch_hit_def flinch_default_hit_def(void) {
    return (flinch_hit_def){.point = {(double)NAN, (double)NAN, (double)NAN},
                            .joint = FLINCH_NONE,
                            .montage = FLINCH_NONE,
                            .max_tier = FLINCH_TIER_KNOCK_DOWN,
                            .dent = true,
                            .animation = true,
                            .physics = true};
}

static bool has_point(const flinch_hit_def *def) {
    return !(isnan(def->point.x) && isnan(def->point.y) && isnan(def->point.z));
}

static flinch_status check_hit_stop(float seconds, flinch_error *error) {
    if (isfinite(seconds) && seconds >= 0)
        return FLINCH_OK;
    return FAIL(error, isfinite(seconds) ? FLINCH_OUT_OF_RANGE : FLINCH_NOT_FINITE,
                "hit_stop is %g s; it must be 0 or more", (double)seconds);
}

static flinch_status check_def(const character *self, const flinch_hit_def *def, flinch_error *error) {
    const char *bad = has_point(def) && !dv3_finite(def->point) ? "point"
                      : !isfinite(v3_length(def->direction))    ? "direction"
                      : !isfinite(def->impulse)                 ? "impulse"
                      : !isfinite(def->radius)                  ? "radius"
                      : !isfinite(v3_length(def->normal))       ? "normal"
                                                                : NULL;
    if (bad)
        return FAIL(error, FLINCH_NOT_FINITE, "the hit's %s is not finite", bad);
    if (v3_length(def->direction) <= 1e-12f || def->impulse <= 0)
        return FAIL(error, FLINCH_OUT_OF_RANGE, "the hit's %s",
                    def->impulse <= 0 ? "impulse must be above 0" : "direction is zero");
    if (def->radius < 0)
        return FAIL(error, FLINCH_OUT_OF_RANGE, "the hit's radius is negative");
    if (def->joint < FLINCH_NONE || def->joint >= self->rig->joint_count)
        return FAIL(error, FLINCH_UNKNOWN_JOINT, "the rig has no joint %d", def->joint);
    if (!has_point(def) && def->joint == FLINCH_NONE)
        return FAIL(error, FLINCH_BAD_POINT, "the hit has neither a point nor a joint");
    root_frame root = root_of(self);
    if (has_point(def) && !(v3_length(point_to_model(&root, point_in(self->world, def->point))) < 1e6f))
        return FAIL(error, FLINCH_BAD_POINT, "the hit's point is nowhere near the character");
    if (def->montage != FLINCH_NONE && !flinch_montage_data(self->rig->montages, def->montage))
        return FAIL(error, FLINCH_NO_MONTAGE, "the rig has no montage %d", def->montage);
    TRY(flinch_tiers_check(def->tier, def->max_tier, "hit", error));
    return check_hit_stop(def->hit_stop, error);
}

static skin_point find_skin(const character *self, const flinch_hit_def *def, vec3 way) {
    placed_rig placed = placed_rig_of(self);
    root_frame root = placed.root;
    vec3 normal = v3_unit_or(vector_to_model(&root, def->normal), v3(0, 0, 0));
    bool has_normal = v3_dot(normal, normal) > 0;
    vec3 aim = has_point(def) ? point_to_model(&root, point_in(self->world, def->point))
                              : mat_origin(&self->joints[def->joint]);
    skin_point found = {aim, normal, def->joint, 0};
    if (has_point(def) && has_normal && def->joint != FLINCH_NONE)
        return found;
    float reach = self->rig->info.height;
    flinch_sweep ray = flinch_default_sweep(v3_along(aim, way, -reach), v3_scale(way, reach));
    if (has_point(def) || !flinch_skin_swept(&placed, &ray, &found))
        found = flinch_skin_nearest(&placed, aim);
    found.normal = has_normal ? normal : found.normal;
    found.joint = def->joint != FLINCH_NONE && has_point(def) ? def->joint : found.joint;
    return found;
}

/* `radius` is in model space; 0 if it is not known. */
static bool dent(character *self, const skin_point *at, int32_t region, float speed, float radius) {
    flinch_dent_signal signal = flinch_default_dent_signal();
    signal.point = at->point;
    signal.normal = at->normal;
    signal.joint = at->joint;
    float force = speed / (USUAL_DENT_SPEED * stride_pace_of(self));
    float depth = max_f(pow_f(force, DEPTH_POWER), FAINTEST_DENT), width = pow_f(force, WIDTH_POWER);
    if (region >= 0)
        width = flinch_region_scale_for(self->rig->regions, region, radius, width);
    signal.magnitude = max_f(depth, 1);
    signal.response.radius_scale = clamp_f(width, 0.25f, 2);
    /* A dent's depth goes with its width. A narrow one is steeper, but not a needle. */
    signal.response.dent_strength = signal.response.ring_strength =
        min_f(depth / signal.response.radius_scale, 2);
    return flinch_dents_hit(self->dents, self->rig->regions, self->joints, FLINCH_NONE, &signal, NULL) ==
           FLINCH_OK;
}

static void stop_for(character *self, float seconds) {
    self->state.hit_stop = max_f(self->state.hit_stop, seconds);
    flinch_simulation_follow_hit_stop(self);
}

static int32_t region_of(const flinch_rig *rig, int32_t joint) {
    return rig->regions ? flinch_region_set_joint_region(rig->regions, joint) : FLINCH_NONE;
}

void flinch_dent_nearest(character *self, vec3 point, float speed) {
    if (!self->state.wants_dents || !self->rig->regions)
        return;
    placed_rig placed = placed_rig_of(self);
    skin_point at = flinch_skin_nearest(&placed, point);
    dent(self, &at, region_of(self->rig, at.joint), speed, 0);
}

flinch_status flinch_hit(flinch_world *world, flinch_character_id id, const flinch_hit_def *def,
                         flinch_hit_result *result) {
    return flinch_hit_by(world, id, def, NULL, result);
}

flinch_status flinch_hit_by(flinch_world *world, flinch_character_id id, const flinch_hit_def *def,
                            const flinch_party *by, flinch_hit_result *result) {
    character *self;
    TRY(flinch_character_find(world, id, &self));
    const flinch_hit_def defaults = flinch_default_hit_def();
    def = def ? def : &defaults;
    TRY(check_def(self, def, &world->error));
    const flinch_rig *rig = self->rig;
    root_frame root = root_of(self);
    vec3 direction = v3_unit_or(vector_to_model(&root, v3_unit_or(def->direction, MODEL_UP)), MODEL_UP);
    skin_point at = find_skin(self, def, direction);
    blow hit = {.touches = true,
                .body = rig->info.body_count ? max_i(rig->joint_bodies[at.joint], 0) : FLINCH_NONE,
                .point = at.point,
                .normal = at.normal,
                .direction = direction,
                .speed = min_f(def->impulse / max_f(mass_of(self), 1e-12f), TOP_BLOW_SPEED),
                .forced_tier = def->tier,
                .max_tier = def->max_tier,
                .montage = def->montage,
                .animation = def->animation,
                .physics = def->physics};
    blow_outcome outcome = flinch_blow_weigh(self, &hit);
    flinch_hit_result made = {.tier = outcome.tier,
                              .joint = at.joint,
                              .region = region_of(rig, at.joint),
                              .point = point_out(world, point_to_physics(&root, at.point)),
                              .normal = v3_unit_or(vector_to_physics(&root, at.normal), world->up)};
    flinch_event event = flinch_event_make(world, self, FLINCH_EVENT_HIT);
    event.as.hit = (flinch_hit_event){.tier = made.tier,
                                      .joint = made.joint,
                                      .point = made.point,
                                      .direction = v3_unit_or(def->direction, MODEL_UP),
                                      .impulse = def->impulse,
                                      .tag = def->tag,
                                      .region = made.region,
                                      .collision = by != NULL,
                                      .by = by ? *by : (flinch_party){.user_data = 0}};
    flinch_event_push(world, &event);
    made.dented = def->dent && self->state.wants_dents &&
                  dent(self, &at, made.region, hit.speed,
                       def->radius / (world->def.units_per_meter * scale_size(root.scale)));
    flinch_blow_react(self, &hit, &outcome);
    made.tier = outcome.tier;
    made.instance = outcome.instance;
    made.no_bodies = outcome.no_bodies;
    stop_for(self, def->hit_stop);
    if (result)
        *result = made;
    return FLINCH_OK;
}

flinch_status flinch_hit_stop(flinch_world *world, flinch_character_id id, float seconds) {
    character *self;
    TRY(flinch_character_find(world, id, &self));
    TRY(check_hit_stop(seconds, &world->error));
    stop_for(self, seconds);
    return FLINCH_OK;
}
