/* A table lists every field of a struct, in the order that they are stored in.
 *
 * TO ADD A FIELD, add one line to its struct's table in a *_fields.c: a shape from below, with the kind of
 * its values. Give the tightest kind that is true: what passes it is trusted for ever after. What ties
 * several fields together is checked in the table's `finish`. core_cook_fields_test fails until every byte
 * of the struct is listed, and core_cook_test says how to write the fixture again. */
#ifndef FLINCH_COOK_TABLE_H
#define FLINCH_COOK_TABLE_H

#include "cook/coder.h"

#include <float.h>

typedef enum cook_shape {
    SHAPE_INSIDE,  /* the items lie in the struct */
    SHAPE_POINTER, /* it points to them */
    SHAPE_COUNT,
    SHAPE_CUSTOM,
    SHAPE_DERIVED,
    SHAPE_UNSTORED
} cook_shape;

typedef enum cook_kind {
    KIND_FLOATS,
    KIND_DOUBLES,
    KIND_ROTATION,
    KIND_INTEGER,
    KIND_BITS,
    KIND_BYTES,
    KIND_TEXT,
    KIND_STRUCT
} cook_kind;

typedef struct cook_field {
    const char *name;
    uint32_t offset, size, item_size;
    cook_shape shape;
    /* How many items there are: by one of these three, or else as many as fit. */
    cook_total total;
    uint32_t count_offset, count_size;
    uint64_t (*count)(const void *owner);
    bool optional; /* the pointer may be NULL */
    void (*transfer)(coder *self, void *owner);

    cook_kind kind;
    double low, high;
    cook_total among; /* in place of `high`: an index is below this total, and so is every bit that is set */
    const cook_table *table;
} cook_field;

struct cook_table {
    const char *name;
    size_t size;
    const cook_field *fields;
    int32_t field_count;
    /* May be NULL. Once the fields have been read and are in range: checks more, and derives the rest. */
    void (*finish)(coder *self, void *owner);
};

/* ---- Tables. Define OWNER as the struct, list NAME_fields, and end with TABLE(NAME, finish). ---- */

#ifndef TABLE_OF /* a test compiles the tables again, under other names */
#define TABLE_OF(name) flinch_cooked_##name##_table
#endif
#define SPELT(text) #text
#define SPELT_OUT(macro) SPELT(macro)
#define TABLE(name, finish)                                                                                  \
    const cook_table TABLE_OF(name) = {                                                                      \
        SPELT_OUT(OWNER), sizeof(OWNER), name##_fields, COUNT_OF(name##_fields), finish}

/* Those that are used outside their own files. */
extern const cook_table TABLE_OF(model), TABLE_OF(mesh), TABLE_OF(clip), TABLE_OF(profile), TABLE_OF(limit),
    TABLE_OF(chain), TABLE_OF(creature), TABLE_OF(gait), TABLE_OF(outline_point), TABLE_OF(outline_run),
    TABLE_OF(spring), TABLE_OF(slot_def), TABLE_OF(montage_def), TABLE_OF(clip_settings), TABLE_OF(montage),
    TABLE_OF(region_def), TABLE_OF(region_set), TABLE_OF(rig);

/* ---- Shapes ---- */

#define MEMBER(member) (((OWNER *)0)->member)
/* NOLINTBEGIN(bugprone-sizeof-expression, bugprone-macro-parentheses) */
#define PLACE(member, form)                                                                                  \
    .name = #member, .offset = offsetof(OWNER, member), .size = sizeof MEMBER(member), .shape = SHAPE_##form
#define ITEMS(member, form) PLACE(member, form), .item_size = sizeof *MEMBER(member)
#define COUNTED_BY(member) .count_offset = offsetof(OWNER, member), .count_size = sizeof MEMBER(member)

/* clang-format off */
/* One value. */
#define ONE(member, ...) {PLACE(member, INSIDE), .item_size = sizeof MEMBER(member), __VA_ARGS__}
/* An array in the struct: all of it, as many as a total, or as many as another member says. */
#define ARRAY(member, ...) {ITEMS(member, INSIDE), __VA_ARGS__}
#define ARRAY_FOR(member, all, ...) {ITEMS(member, INSIDE), .total = all, __VA_ARGS__}
#define ARRAY_OF(member, counter, ...) {ITEMS(member, INSIDE), COUNTED_BY(counter), __VA_ARGS__}
/* A pointer: to one item, to as many as a total, as another member says, or as a function of the fields
 * before it says. `counter` needs no line of its own. Add OPTIONAL where the pointer may be NULL. */
#define POINTER(member, ...) {ITEMS(member, POINTER), __VA_ARGS__}
#define LIST_FOR(member, all, ...) {ITEMS(member, POINTER), .total = all, __VA_ARGS__}
#define LIST_OF(member, counter, ...) {ITEMS(member, POINTER), COUNTED_BY(counter), __VA_ARGS__}
#define LIST_BY(member, function, ...) {ITEMS(member, POINTER), .count = function, __VA_ARGS__}
/* An int32_t that becomes a total. */
#define COUNT(member, all, least, most) {PLACE(member, COUNT), .total = all, .low = least, .high = most}
/* Written and read by a function. It names the table that it uses, or NULL, for the test to follow. */
#define CUSTOM(member, function, uses) {PLACE(member, CUSTOM), .transfer = function, .table = uses}
/* Numbers that loading works out again. A test compares them with the source's. */
#define DERIVED(member) {PLACE(member, DERIVED)}
/* Pointers that loading sets, allocators and reserved words. */
#define UNSTORED(member) {PLACE(member, UNSTORED)}
/* clang-format on */
/* NOLINTEND(bugprone-sizeof-expression, bugprone-macro-parentheses) */

#define OPTIONAL .optional = true

/* ---- Kinds of value. Widths come from the member, and FLOATS suits a vector or a matrix too. ---- */

#define FLOATS(least, most) .kind = KIND_FLOATS, .low = (double)(least), .high = (double)(most)
#define FINITE FLOATS(-FLT_MAX, FLT_MAX)
/* Beyond what any import lets through, and small enough to square. */
#define LARGEST_VALUE_STORED 1e15f
#define MODERATE FLOATS(-LARGEST_VALUE_STORED, LARGEST_VALUE_STORED)
#define POSITIVE FLOATS(FLT_MIN, FLT_MAX)
#define NOT_NEGATIVE FLOATS(0, FLT_MAX)
#define LENGTHS FLOATS(-1e7, 1e7)
#define DOUBLES(least, most) .kind = KIND_DOUBLES, .low = (least), .high = (most)
#define ROTATION .kind = KIND_ROTATION
#define INTEGER(least, most) .kind = KIND_INTEGER, .low = (least), .high = (most)
#define ENUM(last) INTEGER(0, last)
#define BOOL INTEGER(0, 1)
#define INDEX(all) .kind = KIND_INTEGER, .among = (all)
#define INDEX_OR_NONE(all) INDEX(all), .low = FLINCH_NONE
#define BITS(all) .kind = KIND_BITS, .among = (all)
#define BYTES .kind = KIND_BYTES
#define TEXT .kind = KIND_TEXT, .low = 1
#define TEXT_OR_NULL .kind = KIND_TEXT
#define STRUCT(name) .kind = KIND_STRUCT, .table = &TABLE_OF(name)

#endif
