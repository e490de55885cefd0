/* No field of a character's state can be forgotten. The tables are compiled again here with the structs
 * packed, so that every byte belongs to a field. */
#include "support/check.h"

#include <float.h>
#include <stdio.h>

#define flinch_snapshot_table packed_snapshot_table /* apart from the library's own */
#pragma pack(push, 1)
#include "snapshot/fields.c" /* NOLINT(bugprone-suspicious-include) */
#pragma pack(pop)

static void check_table(table_name name, size_t size, const char *type) {
    field_table table = flinch_snapshot_table(name);
    bool tag_taken[256] = {true}, listed[sizeof(snapshot)] = {false};
    for (const snapshot_field *field = table.fields; field < table.fields + table.count; field++) {
        memset(listed + field->offset, true, field->size * (size_t)field->count);
        for (int32_t i = 0; field->kind != FIELD_UNSTORED && i < field->count; i++) {
            int32_t tag = field->tag + i;
            check(tag < 256 && !tag_taken[tag], "%s: %s cannot have tag %d", type, field->name, tag);
            tag_taken[tag] = true;
        }
    }
    const char *last = "the start";
    for (size_t at = 0; at < size; at++) {
        for (int32_t i = 0; i < table.count; i++)
            last = table.fields[i].offset == at ? table.fields[i].name : last;
        check(listed[at], "src/snapshot/fields.c lacks the field of %s after %s", type, last);
    }
}

#define CHECK_TABLE(name, type) check_table(name, sizeof(type), #type)

TEST(every_field_is_stored_or_declared_unstored) {
    CHECK_TABLE(TABLE_CONTENTS, snapshot_contents);
    CHECK_TABLE(TABLE_STATE, state_record);
    CHECK_TABLE(TABLE_LAYER, base_layer);
    CHECK_TABLE(TABLE_BODY, body_record);
    CHECK_TABLE(TABLE_MONTAGE, montage_record);
    CHECK_TABLE(TABLE_SEAM, seam_record);
    CHECK_TABLE(TABLE_WARP, warp_record);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_field_is_stored_or_declared_unstored)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
