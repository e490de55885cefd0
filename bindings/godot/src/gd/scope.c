/* Temporaries: a stack for each thread, since Godot loads scenes on any. */
#include "api.h"

#include <stdlib.h>

#define BYTES GD(VARIANT_MAX)

struct gd_temporary {
    struct gd_temporary *earlier;
    gd_type type; /* NIL for a variant */
    max_align_t value[];
};

static _Thread_local gd_scope latest;

gd_scope gd_begin(void) {
    return latest;
}

void gd_end(gd_scope scope) {
    while (latest != scope) {
        gd_scope ending = latest;
        latest = ending->earlier;
        if (ending->type == GD(NIL))
            gd.variant_destroy(ending->value);
        else if (ending->type != BYTES && gd.destroy[ending->type])
            gd.destroy[ending->type](ending->value);
        free(ending);
    }
}

static void *check_memory(void *memory) {
    if (memory)
        return memory;
    gd.print_error("Flinch is out of memory.", __func__, "flinch", 0, false);
    abort();
}

void *gd_allocate(size_t count, size_t size) {
    return check_memory(calloc(count ? count : 1, size));
}

void *gd_grow(void *items, int32_t count, size_t size) {
    bool may_be_full = (count & (count - 1)) == 0;
    return may_be_full ? check_memory(realloc(items, (size_t)max_i(2 * count, 1) * size)) : items;
}

static void *add(gd_type type, size_t size) {
    gd_scope added = gd_allocate(1, sizeof *added + size);
    added->earlier = latest;
    added->type = type;
    latest = added;
    return added->value;
}

void *gd_scratch(size_t count, size_t size) {
    return add(BYTES, count * size);
}

void *gd_cell(gd_type type) {
    return add(type, sizeof(gd_transform));
}

gd_variant gd_adopt(gd_variant value) {
    gd_type type = gd_type_of(value);
    if (type > GD(FLOAT) && type != GD(VECTOR3) && type != GD(RID)) /* those own nothing */
        *(gd_variant *)gd_cell(GD(NIL)) = value;
    return value;
}

gd_object gd_adopt_reference(gd_object object) {
    if (object) {
        gd_from_object(object);
        RefCounted_unreference(object);
    }
    return object;
}

void gd_keep(gd_variant *kept, gd_variant value) {
    gd_variant old = *kept;
    gd.variant_new_copy(kept, &value);
    gd.variant_destroy(&old);
}
