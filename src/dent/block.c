/* Resolves a character's contacts into what skinning reads. */
#include "dent/bone_table.h"
#include "dent/contacts.h"
#include "dent/settings.h"

_Static_assert(sizeof(flinch_dent_shape) == 64 && sizeof(flinch_dent_block) == 3600, "the shaders' layout");

/* The contacts that the block has room for. */
typedef struct shown_contacts {
    flinch_dent_shape shapes[FLINCH_DENT_BLOCK_CONTACTS];
    uint32_t regions[FLINCH_DENT_BLOCK_CONTACTS];
    int32_t count;
    int32_t shape_total; /* a contact is written once for each of its regions */
    uint32_t all_regions;
    int32_t region_room;
} shown_contacts;

static int32_t count_regions(uint32_t regions) {
    int32_t count = 0;
    for (; regions; regions &= regions - 1)
        count++;
    return count;
}

static uint32_t enabled_regions(const flinch_region_set *set) {
    uint32_t enabled = 0;
    for (int32_t region = 0; region < set->data.region_count; region++)
        enabled |= set->data.regions[region].dent.enabled ? region_bit(region) : 0;
    return enabled;
}

/* False if the contact moves nothing. */
static bool resolve_contact(const dent_contact *contact, const flinch_region_set *set, const mat3x4 *joints,
                            float intensity, flinch_dent_shape *shape) {
    float weight = intensity * flinch_contact_weight(contact);
    flinch_dent_response response = {.dent_strength = weight * from_steps(contact->dent_strength),
                                     .ring_strength = weight * from_steps(contact->ring_strength),
                                     .radius_scale = from_steps(contact->radius_scale)};
    *shape = flinch_dent_resolve(&set->data.regions[contact->shaping_region].dent, &response,
                                 set->regions[contact->shaping_region].radius);
    shape->inverse_slab_depth /= 1 - (float)contact->slab_cut / SLAB_PARTS;
    float size = shape->depth + shape->height;
    return size > 0 && isfinite(size) && flinch_contact_place(contact, joints, &shape->point, &shape->normal);
}

static void rank_contacts(const flinch_dents *dents, uint8_t *strongest_first) {
    for (int32_t i = 0; i < dents->count; i++) {
        int32_t at = i;
        for (; at > 0 && !ranks_below(&dents->contacts[i], &dents->contacts[strongest_first[at - 1]]); at--)
            strongest_first[at] = strongest_first[at - 1];
        strongest_first[at] = (uint8_t)i;
    }
}

/* The strongest contact always shows: in the region that shapes it, and in as many others as fit. */
static uint32_t trim_regions(uint32_t regions, int32_t kept, int32_t room) {
    for (int32_t region = 0; count_regions(regions) > room; region++)
        regions &= region == kept ? ~0u : ~region_bit(region);
    return regions;
}

static void choose_contacts(const flinch_dents *dents, const flinch_region_set *set, const mat3x4 *joints,
                            float intensity, shown_contacts *shown) {
    uint8_t ranked[MAX_CONTACTS];
    rank_contacts(dents, ranked);
    uint32_t enabled = enabled_regions(set);
    for (int32_t i = 0; i < dents->count && shown->count < FLINCH_DENT_BLOCK_CONTACTS; i++) {
        const dent_contact *contact = &dents->contacts[ranked[i]];
        if (!has_region(enabled, contact->shaping_region) ||
            !resolve_contact(contact, set, joints, intensity, &shown->shapes[shown->count]))
            continue;
        uint32_t regions = contact->regions & enabled;
        if (shown->count == 0)
            regions = trim_regions(regions, contact->shaping_region, shown->region_room);
        shown->shape_total += count_regions(regions);
        if (shown->shape_total > FLINCH_DENT_BLOCK_CONTACTS ||
            count_regions(shown->all_regions | regions) > shown->region_room)
            return;
        shown->all_regions |= regions;
        shown->regions[shown->count++] = regions;
    }
}

static void write_region(flinch_dent_block *block, const flinch_region_set *set, const shown_contacts *shown,
                         int32_t region, uint16_t block_bit) {
    assert(block_bit != 0); /* the block has a bit for each region shown */
    for (int32_t i = 0; i < shown->count; i++)
        if (has_region(shown->regions[i], region)) {
            assert(block->shape_count < FLINCH_DENT_BLOCK_CONTACTS);
            flinch_dent_shape *shape = &block->shapes[block->shape_count++];
            *shape = shown->shapes[i];
            shape->region_bit = block_bit;
            shape->additive = set->data.regions[region].dent.composition == FLINCH_COMPOSITION_ADDITIVE;
        }
    uint32_t bone_count = (uint32_t)set->data.mesh->data.bone_count, shift = block->bone_shift;
    for (uint32_t bone = 0; bone < bone_count; bone++)
        if (has_region(set->bone_regions[bone], region))
            block->bone_regions[bone >> shift] |= (uint16_t)(block_bit << first_bit_of(bone, shift));
}

flinch_status flinch_dents_block(const flinch_dents *dents, const flinch_region_set *set,
                                 const flinch_mat3x4 *joints, float intensity, flinch_dent_block *block) {
    if (!dents || !joints || !block || !dents_fit(dents, set))
        return FLINCH_BAD_ARGUMENT;
    if (!isfinite(intensity))
        return FLINCH_NOT_FINITE;
    if (intensity < 0)
        return FLINCH_OUT_OF_RANGE;
    memset(block, 0, sizeof *block);
    if (!set || !dents->count)
        return FLINCH_OK;
    while (set->data.mesh->data.bone_count > FLINCH_DENT_BLOCK_BONES << block->bone_shift)
        block->bone_shift++;
    shown_contacts shown;
    shown.region_room = (int32_t)bits_for_a_bone(block->bone_shift);
    shown.count = shown.shape_total = 0;
    shown.all_regions = 0;
    choose_contacts(dents, set, joints, intensity, &shown);
    for (int32_t i = 0, written = 0; i < set->data.region_count; i++)
        if (has_region(shown.all_regions, set->in_order[i]))
            write_region(block, set, &shown, set->in_order[i], (uint16_t)region_bit(written++));
    return FLINCH_OK;
}
