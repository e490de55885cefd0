/* A hit for everyone near a point. */
#include "character/world.h"
#include "flinch/hit.h"

flinch_blast_def flinch_default_blast_def(void) {
    return (flinch_blast_def){.lift = 0.4f, .occluded = true, .max_tier = FLINCH_TIER_KNOCK_DOWN};
}

static flinch_status check_def(const flinch_blast_def *def, flinch_error *error) {
    if (!dv3_finite(def->center) || !isfinite(def->radius) || !isfinite(def->impulse) || !isfinite(def->lift))
        return FAIL(error, FLINCH_NOT_FINITE, "the blast's center, radius, impulse or lift is not finite");
    if (def->radius <= 0 || def->impulse <= 0)
        return FAIL(error, FLINCH_OUT_OF_RANGE, "the blast's %s must be above 0",
                    def->radius <= 0 ? "radius" : "impulse");
    if (def->max_tier < FLINCH_TIER_FLINCH || def->max_tier > FLINCH_TIER_KNOCK_DOWN)
        return FAIL(error, FLINCH_OUT_OF_RANGE, "the blast's max_tier is not a tier");
    return FLINCH_OK;
}

static bool is_shielded(const character *self, dvec3 center, dvec3 torso) {
    /* From the character, so that its own capsule is ignored, and stopping short of the floor that a charge
     * lies on. */
    scenery around = scenery_of(self);
    flinch_physics_contact contact;
    return around.physics->sweep && /* the level ground of a world with no physics is only a guess */
           flinch_scenery_sweep(&around, torso, 0, v3_scale(dv3_sub(center, torso), 0.95f), &contact);
}

static bool blast_one(character *self, const flinch_blast_def *def) {
    flinch_world *world = self->world;
    const flinch_rig *rig = self->rig;
    if (def->mask && !(def->mask & self->state.layers))
        return false;
    root_frame root = root_of(self);
    int32_t joint = rig->info.body_count ? rig->bodies[rig->torso_body].joint : 0;
    dvec3 center = point_in(world, def->center),
          torso = point_to_physics(&root, mat_origin(&self->joints[joint]));
    vec3 away = dv3_sub(torso, center);
    float share = 1 - v3_length(vector_out(world, away)) / def->radius;
    if (!(share > 0) || (def->occluded && is_shielded(self, center, torso)))
        return false;
    flinch_hit_def blow = flinch_default_hit_def();
    blow.joint = joint;
    blow.direction = v3_unit_or(v3_along(v3_unit_or(away, world->up), world->up, def->lift), world->up);
    blow.impulse = def->impulse * share;
    blow.max_tier = def->max_tier;
    blow.tag = def->tag;
    return flinch_hit(world, self->id, &blow, NULL) == FLINCH_OK;
}

flinch_status flinch_blast(flinch_world *world, const flinch_blast_def *def, int32_t *count) {
    if (!world)
        return FLINCH_BAD_ARGUMENT;
    const flinch_blast_def defaults = flinch_default_blast_def();
    def = def ? def : &defaults;
    TRY(check_def(def, &world->error));
    int32_t struck = 0;
    const character *ignored = flinch_character_peek(world, def->ignore);
    for (int32_t i = 0; i < world->state.range_size; i++)
        struck +=
            world->characters[i] && world->characters[i] != ignored && blast_one(world->characters[i], def);
    if (count)
        *count = struck;
    return FLINCH_OK;
}
