/* Accepting or refusing a signal. */
#include "base/error.h"
#include "dent/contacts.h"
#include "dent/settings.h"
#include "dent/shape.h"

flinch_dent_signal flinch_default_dent_signal(void) {
    return (flinch_dent_signal){.point = {NAN, NAN, NAN},
                                .magnitude = 1,
                                .blend_weight = 1,
                                .joint = FLINCH_NONE,
                                .response = flinch_default_dent_response()};
}

uint32_t flinch_dent_slot_id(const char *slot) {
    if (!slot || !*slot)
        return 0;
    uint32_t hash = 2166136261u; /* FNV-1a */
    for (; *slot; slot++)
        hash = (hash ^ (unsigned char)*slot) * 16777619u;
    return hash ? hash : 1;
}

static flinch_status check_mode(flinch_dent_mode mode, flinch_error *error) {
    if (mode == FLINCH_DENT_PULSE)
        return FLINCH_OK;
    const char *name = mode == FLINCH_DENT_SIX_STAGE ? "six_stage" : "unknown";
    return FAIL(error, FLINCH_NOT_PULSE, "the mode is %s, but a contact shape is a pulse and needs a contact",
                mode == FLINCH_DENT_SUSTAINED ? "sustained" : name);
}

static flinch_status check_positive(const char *key, float value, flinch_error *error) {
    if (value > 0 && isfinite(value))
        return FLINCH_OK;
    return FAIL(error, FLINCH_BAD_MAGNITUDE, "%s is %g, and must be positive and finite", key, (double)value);
}

static flinch_status check_signal(const flinch_dents *dents, const flinch_region_set *set,
                                  const mat3x4 *joints, const flinch_dent_signal *signal,
                                  flinch_error *error) {
    if (!signal)
        return FAIL(error, FLINCH_BAD_ARGUMENT, "the signal is missing");
    TRY(check_mode(signal->response.mode, error));
    if (!set)
        return FAIL(error, FLINCH_NO_MESH, "the character has no skinned mesh to dent");
    if (!dents || !joints || !dents_fit(dents, set))
        return FAIL(error, FLINCH_BAD_ARGUMENT,
                    "a signal needs the joints, and contacts made for this region set");
    TRY(check_positive("magnitude", signal->magnitude, error));
    TRY(check_positive("blend_weight", signal->blend_weight, error));
    TRY(flinch_dent_check_response(&signal->response, error));
    if (!v3_finite(signal->point))
        return FAIL(error, FLINCH_BAD_POINT, "the point is missing or not finite");
    if (v3_length(direction_or(signal->normal, v3(0, 0, 0))) == 0)
        return FAIL(error, FLINCH_BAD_NORMAL, "the normal is missing, zero or not finite");
    if (signal->joint < FLINCH_NONE || signal->joint >= set->joint_count)
        return FAIL(error, FLINCH_UNKNOWN_JOINT, "the signal's joint is not in the skeleton");
    return FLINCH_OK;
}

/* How far `point` is outside the region's bounds, as any of its first `carriers` joints moves them. */
static float distance_outside(const flinch_region_set *set, const mat3x4 *joints, int32_t index,
                              int32_t carriers, vec3 point) {
    const dent_region *region = &set->regions[index];
    float least = INFINITY;
    for (int32_t i = 0; i < carriers; i++) {
        int32_t joint = region->joints[i];
        vec3 center = mat_point(&joints[joint], mat_point(&set->rest_inverses[joint], region->info.center));
        least = min_f(v3_distance(center, point), least);
    }
    return least - region->info.radius;
}

static flinch_status check_region(const flinch_region_set *set, int32_t region, flinch_error *error) {
    if (region >= 0 && region < set->data.region_count)
        return FLINCH_OK;
    return FAIL(error, FLINCH_UNKNOWN_REGION, "there is no region %d among %d", region,
                set->data.region_count);
}

static flinch_status check_reach(const flinch_region_set *set, int32_t region, float outside,
                                 const flinch_dent_signal *signal, flinch_error *error) {
    const flinch_region_def *def = &set->data.regions[region];
    float effect = effect_radius_of(&def->dent, &signal->response, set->regions[region].radius);
    TRY(flinch_dent_check_radius(effect, error));
    if (!(outside <= effect))
        return FAIL(error, FLINCH_OUT_OF_REACH, "the point is %.3g m beyond the reach of region \"%s\"",
                    (double)(outside - effect), def->name);
    return flinch_dent_check_shape(&def->dent, error);
}

static dent_contact make_contact(const flinch_dent_signal *signal, const mat3x4 *joints, int32_t region,
                                 uint32_t regions) {
    const flinch_dent_response *response = &signal->response;
    mat3x4 to_joint = signal->joint == FLINCH_NONE ? mat_identity() : mat_inverse(&joints[signal->joint]);
    vec3 normal = direction_or(mat_vector(&to_joint, direction_or(signal->normal, v3(0, 0, 0))), v3(0, 0, 0));
    return (dent_contact){
        .point = mat_point(&to_joint, signal->point),
        .normal = {(int16_t)to_steps(normal.x), (int16_t)to_steps(normal.y), (int16_t)to_steps(normal.z)},
        .joint = (int16_t)signal->joint,
        .regions = regions,
        .slot = flinch_dent_slot_id(signal->slot),
        .priority = signal->priority,
        .magnitude = signal->magnitude,
        .attack = response->attack,
        .hold = response->hold,
        .release = response->release,
        .peak_weight = (uint16_t)to_steps(min_f(signal->magnitude, 1) * min_f(signal->blend_weight, 1)),
        .dent_strength = (uint16_t)to_steps(response->dent_strength),
        .ring_strength = (uint16_t)to_steps(response->ring_strength),
        .radius_scale = (uint16_t)to_steps(response->radius_scale),
        .shaping_region = (uint8_t)region};
}

/* Marks the region's weakest contact if it is full. False if that one outranks `added`. */
static bool make_room(const flinch_dents *dents, int32_t region, int32_t places, const dent_contact *added,
                      bool *replaced) {
    int32_t weakest = FLINCH_NONE;
    for (int32_t i = 0; i < dents->count; i++) {
        if (replaced[i] || !has_region(dents->contacts[i].regions, region))
            continue;
        places--;
        if (weakest == FLINCH_NONE || ranks_below(&dents->contacts[i], &dents->contacts[weakest]))
            weakest = i;
    }
    if (places > 0 || weakest == FLINCH_NONE)
        return true;
    replaced[weakest] = true;
    return !ranks_below(added, &dents->contacts[weakest]);
}

/* A contact enters and leaves all its regions together; otherwise their border would show a step. */
static flinch_status add_contact(flinch_dents *dents, const flinch_region_set *set, dent_contact added,
                                 flinch_error *error) {
    bool replaced[MAX_CONTACTS] = {false};
    for (int32_t i = 0; added.slot && i < dents->count; i++) {
        const dent_contact *live = &dents->contacts[i];
        replaced[i] = live->slot == added.slot && (live->regions & added.regions);
        if (replaced[i])
            added.start_weight = (uint16_t)to_steps(flinch_contact_weight(live));
    }
    for (int32_t region = 0; region < set->data.region_count; region++) {
        const flinch_region_def *def = &set->data.regions[region];
        if (has_region(added.regions, region) &&
            !make_room(dents, region, def->dent.max_contacts, &added, replaced))
            return FAIL(error, FLINCH_SLOTS_FULL, "region \"%s\" is full of contacts that rank higher",
                        def->name);
    }
    flinch_dents_remove(dents, replaced);
    if (dents->count == dents->capacity)
        return FAIL(error, FLINCH_BAD_ARGUMENT, "these contacts were made for another region set");
    dents->contacts[dents->count++] = added;
    return FLINCH_OK;
}

flinch_status flinch_dents_signal(flinch_dents *dents, const flinch_region_set *set,
                                  const flinch_mat3x4 *joints, int32_t region,
                                  const flinch_dent_signal *signal, flinch_error *error) {
    TRY(check_signal(dents, set, joints, signal, error));
    TRY(check_region(set, region, error));
    TRY(check_reach(set, region, distance_outside(set, joints, region, 1, signal->point), signal, error));
    return add_contact(dents, set, make_contact(signal, joints, region, region_bit(region)), error);
}

/* A bent chain leaves the bounds that follow its first joint, and a hit on its skin must still dent it. */
static float distance_outside_chain(const flinch_region_set *set, const mat3x4 *joints, int32_t region,
                                    vec3 point) {
    return distance_outside(set, joints, region, set->data.regions[region].joint_count, point);
}

static int32_t struck_region(const flinch_region_set *set, const mat3x4 *joints,
                             const flinch_dent_signal *signal) {
    int32_t nearest = flinch_region_set_joint_region(set, signal->joint);
    if (nearest != FLINCH_NONE)
        return nearest;
    float least = INFINITY;
    for (int32_t region = 0; region < set->data.region_count; region++) {
        float outside = distance_outside_chain(set, joints, region, signal->point);
        if (nearest == FLINCH_NONE || outside < least) {
            least = outside;
            nearest = region;
        }
    }
    return nearest;
}

flinch_status flinch_dents_hit(flinch_dents *dents, const flinch_region_set *set, const flinch_mat3x4 *joints,
                               int32_t region, const flinch_dent_signal *signal, flinch_error *error) {
    TRY(check_signal(dents, set, joints, signal, error));
    region = region == FLINCH_NONE ? struck_region(set, joints, signal) : region;
    TRY(check_region(set, region, error));
    TRY(check_reach(set, region, distance_outside_chain(set, joints, region, signal->point), signal, error));
    flinch_dent_shape shape =
        flinch_dent_resolve(&set->data.regions[region].dent, &signal->response, set->regions[region].radius);
    shape.point = signal->point;
    shape.normal = direction_or(signal->normal, v3(0, 0, 0));
    uint32_t regions = flinch_regions_reached(set, joints, region, &shape);
    dent_contact added = make_contact(signal, joints, region, regions);
    if (set->data.regions[region].dent.spare_far_side) {
        float cut = 1 - flinch_regions_slab_share(set, joints, regions, &shape);
        added.slab_cut = (uint8_t)min_f(ceilf(cut * SLAB_PARTS), UINT8_MAX);
    }
    return add_contact(dents, set, added, error);
}
