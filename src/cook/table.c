/* Walks a struct by its table. */
#include "cook/table.h"

/* The field that is being walked. */
typedef struct step {
    coder *self;
    const cook_table *table;
    const cook_field *field;
    char *owner;
} step;

static bool require(const step *at, bool holds) {
    if (!holds && is_sound(at->self))
        error_write(&at->self->error, FLINCH_BAD_FILE, "bad %s.%s", at->table->name, at->field->name);
    return holds && is_sound(at->self);
}

static bool bits_below(const unsigned char *bytes, size_t size, size_t total) {
    for (size_t i = total / 8; i < size; i++)
        if (bytes[i] >> (i == total / 8 ? total % 8 : 0))
            return false;
    return true;
}

static bool in_range(const step *at, const void *items, size_t count) {
    const cook_field *field = at->field;
    size_t size = count * field->item_size;
    int32_t total = at->self->totals[field->among];
    switch (field->kind) {
    case KIND_FLOATS:
        return flinch_floats_within(items, size / sizeof(float), (float)field->low, (float)field->high);
    case KIND_DOUBLES:
        return flinch_doubles_within(items, size / sizeof(double), field->low, field->high);
    case KIND_ROTATION:
        return flinch_rotations_are_unit(items, size / sizeof(flinch_quat));
    case KIND_INTEGER:
        return flinch_integers_within(items,
                                      count,
                                      field->item_size,
                                      (int32_t)field->low,
                                      field->among ? total - 1 : (int32_t)field->high);
    case KIND_BITS:
        for (size_t start = 0; start < size; start += field->item_size)
            if (!bits_below((const unsigned char *)items + start, field->item_size, (size_t)total))
                return false;
        return true;
    default:
        return true;
    }
}

/* Whether the items are stored as they lie in memory. */
static bool is_plain(const cook_field *field) {
    return field->kind != KIND_TEXT && field->kind != KIND_STRUCT;
}

static void transfer_items(const step *at, char *items, size_t count) {
    const cook_field *field = at->field;
    if (is_plain(field)) {
        flinch_cook_bytes(at->self, items, count * field->item_size);
        require(at, !at->self->reading || in_range(at, items, count));
        return;
    }
    for (; count && is_sound(at->self); count--, items += field->item_size) {
        if (field->kind == KIND_STRUCT) {
            flinch_cook_struct(at->self, field->table, items);
            continue;
        }
        const char **text = (const char **)(void *)items;
        flinch_cook_text(at->self, text);
        require(at, *text || field->low == 0);
    }
}

/* A counter is an int32_t or a size_t, and is stored in four bytes. */
static uint64_t transfer_counter(const step *at) {
    void *counter = at->owner + at->field->count_offset;
    bool narrow = at->field->count_size == sizeof(int32_t);
    uint64_t given = narrow ? *(uint32_t *)counter : *(size_t *)counter;
    uint32_t count = (uint32_t)given;
    flinch_cook_bytes(at->self, &count, sizeof count);
    if (!require(at, count <= INT32_MAX && given <= INT32_MAX))
        return 0;
    if (at->self->reading && narrow)
        *(uint32_t *)counter = count;
    else if (at->self->reading)
        *(size_t *)counter = count;
    return count;
}

static uint64_t count_items(const step *at, uint64_t otherwise) {
    const cook_field *field = at->field;
    if (field->count_size)
        return transfer_counter(at);
    if (field->total)
        return (uint64_t)at->self->totals[field->total];
    return field->count ? field->count(at->owner) : otherwise;
}

/* At least: so that a small file cannot ask for much memory. */
static uint64_t stored_size(const cook_field *field) {
    uint64_t size = field->kind == KIND_TEXT ? sizeof(uint32_t) : 0;
    for (int32_t i = 0; field->kind == KIND_STRUCT && i < field->table->field_count; i++)
        size += field->table->fields[i].shape <= SHAPE_COUNT;
    return size;
}

static void transfer_pointer(const step *at) {
    coder *self = at->self;
    const cook_field *field = at->field;
    void *items;
    memcpy(&items, at->owner + field->offset, sizeof items);
    uint64_t count = count_items(at, 1);
    uint8_t present = !field->optional || items;
    if (field->optional)
        flinch_cook_bytes(self, &present, 1);
    if (!require(at, present <= 1 && (present || !field->count_size || !count)) || !present)
        return;
    if (is_plain(field)) {
        items = (void *)flinch_cook_block(self, items, count, field->item_size);
        require(at, !self->reading || (items && in_range(at, items, (size_t)count)));
    } else if (require(at, count * stored_size(field) <= self->size - self->at)) {
        items = self->reading ? flinch_cook_new(self, (size_t)count, field->item_size) : items;
    }
    if (self->reading) /* before the items are read, so that a failure can free what they own */
        memcpy(at->owner + field->offset, &items, sizeof items);
    if (!is_plain(field) && require(at, items || !count))
        transfer_items(at, items, (size_t)count);
}

static void transfer_total(const step *at) {
    int32_t *count = (int32_t *)(void *)(at->owner + at->field->offset);
    flinch_cook_bytes(at->self, count, sizeof *count);
    if (require(at, *count >= at->field->low && *count <= at->field->high))
        at->self->totals[at->field->total] = *count;
}

static void transfer_field(const step *at) {
    const cook_field *field = at->field;
    switch (field->shape) {
    case SHAPE_INSIDE: {
        uint64_t room = field->size / field->item_size, count = count_items(at, room);
        if (require(at, count <= room))
            transfer_items(at, at->owner + field->offset, (size_t)count);
        break;
    }
    case SHAPE_POINTER:
        transfer_pointer(at);
        break;
    case SHAPE_COUNT:
        transfer_total(at);
        break;
    case SHAPE_CUSTOM:
        field->transfer(at->self, at->owner);
        break;
    case SHAPE_DERIVED:
        if (at->self->with_derived)
            flinch_cook_bytes(at->self, at->owner + field->offset, field->size);
        break;
    case SHAPE_UNSTORED:
        break;
    }
}

void flinch_cook_struct(coder *self, const cook_table *table, void *owner) {
    for (int32_t i = 0; i < table->field_count && is_sound(self); i++)
        transfer_field(&(step){self, table, &table->fields[i], owner});
    if (self->reading && table->finish && is_sound(self))
        table->finish(self, owner);
}
