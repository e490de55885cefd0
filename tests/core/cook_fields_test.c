/* No field of anything that is cooked can be forgotten. The tables are compiled again here with the structs
 * packed, so that every byte belongs to a field. */
#include <assert.h>
#include <float.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#define TABLE_OF(name) packed_##name##_table /* apart from the library's own */
#pragma pack(push, 1)
/* NOLINTBEGIN(bugprone-suspicious-include) */
#include "cook/clip_fields.c"
#include "cook/limb_fields.c"
#include "cook/mesh_fields.c"
#include "cook/model_fields.c"
#include "cook/montage_fields.c"
#include "cook/profile_fields.c"
#include "cook/region_fields.c"
#include "cook/rig_fields.c"
/* NOLINTEND(bugprone-suspicious-include) */
#pragma pack(pop)

#include "support/check.h"

static bool suits_its_kind(const cook_field *field) {
    size_t size = field->item_size;
    switch (field->kind) {
    case KIND_FLOATS:
        return size % sizeof(float) == 0 && field->low < field->high;
    case KIND_DOUBLES:
        return size % sizeof(double) == 0 && field->low < field->high;
    case KIND_ROTATION:
        return size % sizeof(flinch_quat) == 0;
    case KIND_INTEGER:
        return size == 1 || size == 2 || size == 4;
    case KIND_TEXT:
        return size == sizeof(char *);
    case KIND_STRUCT:
        return size == field->table->size;
    default:
        return true;
    }
}

static void check_listed(const cook_table *table) {
    static bool listed[sizeof(flinch_rig) + sizeof(flinch_region_set)];
    check(table->size <= sizeof listed, "%s is too large for this test", table->name);
    memset(listed, false, sizeof listed);
    for (const cook_field *field = table->fields; field < table->fields + table->field_count; field++) {
        check(!listed[field->offset], "%s.%s is listed twice", table->name, field->name);
        check(field->shape > SHAPE_POINTER || suits_its_kind(field), "%s.%s is not of its kind", table->name,
              field->name);
        memset(listed + field->offset, true, field->size);
        memset(listed + field->count_offset, true, field->count_size);
    }
    const char *last = "its start";
    for (size_t at = 0; at < table->size; at++) {
        for (int32_t i = 0; i < table->field_count; i++)
            last = table->fields[i].offset == at ? table->fields[i].name : last;
        check(listed[at], "src/cook/*_fields.c lacks the field of %s after %s: see src/cook/table.h",
              table->name, last);
    }
}

static void check_all_below(const cook_table *table) {
    check_listed(table);
    for (int32_t i = 0; i < table->field_count; i++)
        if (table->fields[i].table)
            check_all_below(table->fields[i].table);
}

TEST(every_field_is_cooked_or_declared_not_to_be) {
    check_all_below(&TABLE_OF(model));
}

#define RESERVED_WORDS(type) (sizeof((type){0}.reserved) / sizeof(uint64_t))

/* Loading makes these defs from the rig's profile. A new member comes out of the reserved words. */
TEST(the_sets_have_no_input_that_a_cooked_rig_lacks) {
    check(
        RESERVED_WORDS(flinch_montage_set_def) == 1,
        "see that flinch_rig_montage_set_def fills in the montage set's new member, and correct this count");
    check(RESERVED_WORDS(flinch_region_set_def) == 4,
          "see that transfer_regions fills in the region set's new member, and correct this count");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_field_is_cooked_or_declared_not_to_be),
                                       cmocka_unit_test(the_sets_have_no_input_that_a_cooked_rig_lacks)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
