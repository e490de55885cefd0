/* Level cells, hashed into as many lists as there are characters. It is filled only in a tick in which
 * something moves. */
#include "contact/contact.h"

#define CELL 4.0 /* m */

static int64_t cell_of(double coordinate) {
    return (int64_t)floor(fmin(fmax(coordinate / CELL, -1e15), 1e15));
}

static void find_cell(const flinch_world *world, dvec3 point, int64_t cell[2]) {
    cell[0] = cell_of(point.x);
    cell[1] = cell_of(world->def.up == FLINCH_UP_Z ? point.y : point.z);
}

static uint32_t key_of(const int64_t cell[2]) {
    return (uint32_t)(((uint64_t)cell[0] * 0x9e3779b97f4a7c15u + (uint64_t)cell[1] * 0xc2b2ae3d27d4eb4fu) >>
                      32);
}

static int32_t *list_of(const character_grid *grid, uint32_t key) {
    return &grid->entries[(uint64_t)key * (uint32_t)grid->size >> 32].first;
}

static bool can_be_met(const character *self) {
    return self && phase_in(self->state.phase, UPRIGHT_PHASES);
}

static void fill(flinch_world *world) {
    character_grid *grid = &world->grid;
    grid->size = world->state.range_size;
    grid->reach = 0;
    grid->filled = true;
    for (int32_t i = 0; i < grid->size; i++)
        grid->entries[i].first = FLINCH_NONE;
    for (int32_t i = grid->size - 1; i >= 0; i--) {
        const character *self = world->characters[i];
        if (!can_be_met(self))
            continue;
        int64_t cell[2];
        find_cell(world, self->state.position, cell);
        grid_entry *entry = &grid->entries[i];
        entry->key = key_of(cell);
        entry->next = *list_of(grid, entry->key);
        *list_of(grid, entry->key) = i;
        grid->reach = max_f(grid->reach, self->state.reach);
    }
}

grid_search flinch_grid_search(flinch_world *world, dvec3 origin, vec3 low, vec3 high) {
    const character_grid *grid = &world->grid;
    if (!grid->filled)
        fill(world);
    grid_search search = {world, origin, low, high, .next = 0};
    vec3 reach = v3(grid->reach, grid->reach, grid->reach);
    find_cell(world, dv3_add(origin, v3_sub(low, reach)), search.first);
    find_cell(world, dv3_add(origin, v3_add(high, reach)), search.last);
    search.every_one =
        (double)(search.last[0] - search.first[0] + 1) * (double)(search.last[1] - search.first[1] + 1) >=
        grid->size;
    memcpy(search.cell, search.first, sizeof search.cell);
    if (!search.every_one)
        search.next = *list_of(grid, key_of(search.cell));
    return search;
}

/* FLINCH_NONE after the last. */
static int32_t next_index(grid_search *search) {
    const character_grid *grid = &search->world->grid;
    if (search->every_one)
        return search->next < grid->size ? search->next++ : FLINCH_NONE;
    while (search->cell[1] <= search->last[1]) {
        int32_t index = search->next;
        if (index >= 0) {
            search->next = grid->entries[index].next;
            if (grid->entries[index].key == key_of(search->cell))
                return index;
            continue;
        }
        if (++search->cell[0] > search->last[0]) {
            search->cell[0] = search->first[0];
            search->cell[1]++;
        }
        search->next = *list_of(grid, key_of(search->cell));
    }
    return FLINCH_NONE;
}

character *flinch_grid_next(grid_search *search) {
    for (int32_t index; (index = next_index(search)) >= 0;) {
        character *self = search->world->characters[index];
        if (!can_be_met(self))
            continue;
        /* What stands on the root reaches as far again above its hips. */
        vec3 root = dv3_sub(self->state.position, search->origin);
        vec3 reach = v3(self->state.reach, self->state.reach, self->state.reach);
        if (boxes_meet(search->low, search->high, v3_sub(root, reach),
                       v3_along(v3_add(root, reach), search->world->up, height_of(self))))
            return self;
    }
    return NULL;
}
