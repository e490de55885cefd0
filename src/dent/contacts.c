/* The life of contacts: their envelopes, and their end. */
#include "dent/contacts.h"
#include <assert.h>

size_t flinch_dents_size(const flinch_region_set *set) {
    return sizeof(flinch_dents) + (set ? (size_t)set->contact_capacity : 0) * sizeof(dent_contact);
}

flinch_dents *flinch_dents_init(const flinch_region_set *set, void *memory) {
    if (!memory)
        return NULL;
    flinch_dents *dents = memset(memory, 0, flinch_dents_size(set));
    assert(!set || set->contact_capacity <= MAX_CONTACTS);
    dents->capacity = set ? set->contact_capacity : 0;
    return dents;
}

bool flinch_dents_live(const flinch_dents *dents) {
    return dents && dents->count > 0;
}

void flinch_dents_remove(flinch_dents *dents, const bool *marked) {
    assert(dents->count <= dents->capacity);
    int32_t kept = 0;
    for (int32_t i = 0; i < dents->count; i++)
        if (!marked[i])
            dents->contacts[kept++] = dents->contacts[i];
    /* Equal states then have equal bytes. */
    memset(dents->contacts + kept, 0, (size_t)(dents->count - kept) * sizeof(dent_contact));
    dents->count = kept;
}

static float weight_at_tick(const dent_contact *contact, float tick) {
    float time = tick / FLINCH_DENT_TICK_RATE, peak = from_steps(contact->peak_weight);
    if (time < contact->attack)
        return lerp_f(from_steps(contact->start_weight), peak, ease(time / contact->attack));
    float released = time - contact->attack - contact->hold;
    if (released <= 0)
        return peak;
    return released < contact->release ? peak * ease(1 - released / contact->release) : 0;
}

/* Each contact counts ticks from its own start, so a pulse looks the same whenever in a frame it began. */
float flinch_contact_weight(const dent_contact *contact) {
    float ticks = min_f(contact->age * FLINCH_DENT_TICK_RATE, 1e30f), last = floorf(ticks);
    return lerp_f(weight_at_tick(contact, last), weight_at_tick(contact, last + 1), ticks - last);
}

flinch_status flinch_dents_advance(flinch_dents *dents, float dt, float real_dt) {
    if (!dents)
        return FLINCH_BAD_ARGUMENT;
    if (!isfinite(dt) || !isfinite(real_dt))
        return FLINCH_NOT_FINITE;
    if (dt < 0 || real_dt < 0)
        return FLINCH_OUT_OF_RANGE;
    if (!dents->count)
        return FLINCH_OK;
    bool ended[MAX_CONTACTS] = {false};
    for (int32_t i = 0; i < dents->count; i++) {
        dent_contact *contact = &dents->contacts[i];
        if (dt > 0)
            contact->age += dt;
        else if (contact->age < contact->attack)
            contact->age = min_f(contact->age + real_dt, contact->attack);
        ended[i] = dt > 0 && contact->age >= contact->attack + contact->hold + contact->release;
    }
    flinch_dents_remove(dents, ended);
    return FLINCH_OK;
}

bool flinch_contact_place(const dent_contact *contact, const mat3x4 *joints, vec3 *point, vec3 *normal) {
    *point = contact->point;
    *normal =
        v3(from_steps(contact->normal[0]), from_steps(contact->normal[1]), from_steps(contact->normal[2]));
    if (contact->joint != FLINCH_NONE) {
        *point = mat_point(&joints[contact->joint], *point);
        *normal = mat_vector(&joints[contact->joint], *normal);
    }
    *normal = v3_unit_or(*normal, v3(0, 0, 0));
    return v3_finite(*point) && v3_dot(*normal, *normal) > 0;
}

static flinch_dent_contact describe(const dent_contact *contact, const mat3x4 *joints, int32_t region) {
    flinch_dent_contact shown = {.region = region,
                                 .joint = contact->joint,
                                 .priority = contact->priority,
                                 .slot = contact->slot,
                                 .magnitude = contact->magnitude,
                                 .weight = flinch_contact_weight(contact)};
    (void)flinch_contact_place(contact, joints, &shown.point, &shown.normal); /* listed even if collapsed */
    return shown;
}

int32_t flinch_dents_contacts(const flinch_dents *dents, const flinch_mat3x4 *joints,
                              flinch_dent_contact *contacts, int32_t capacity) {
    int32_t count = 0;
    for (int32_t i = 0; dents && i < dents->count; i++)
        for (int32_t region = 0; region < FLINCH_MAX_REGIONS; region++) {
            if (!has_region(dents->contacts[i].regions, region))
                continue;
            if (contacts && joints && count < capacity)
                contacts[count] = describe(&dents->contacts[i], joints, region);
            count++;
        }
    return count;
}
