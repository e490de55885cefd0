/* The profile format as a JSON Schema, for editors. */
#include "profile/write.h"

static json_t *describe(const field *about, const any_item *blank);

static json_t *bound(double value) {
    return value == (double)(json_int_t)value ? json_integer((json_int_t)value) : json_real(value);
}

static json_t *describe_number(const field *about, bool whole) {
    bool small = about->high < 1e18;
    return json_pack("{ss so so}", "type", whole ? "integer" : "number", "minimum",
                     small ? bound(about->low) : json_real(about->low), "maximum",
                     small ? bound(about->high) : json_real(about->high));
}

static json_t *describe_choices(const field *about) {
    json_t *names = json_array();
    for (int32_t i = 0; about->choice(i); i++)
        json_array_append_new(names, json_string(about->choice(i)));
    return json_pack("{so}", "enum", names);
}

static json_t *describe_tuple(const field *about, const any_item *blank) {
    json_t *items = json_array();
    for (int32_t i = 0; i < about->part_count; i++)
        json_array_append_new(items, describe(&about->parts[i], blank));
    return json_pack("{ss so si si}", "type", "array", "items", items, "minItems", about->part_count,
                     "maxItems", about->part_count);
}

static json_t *describe_object(const field *about, const any_item *blank) {
    field parts[MAX_FIELDS];
    int32_t count = flinch_field_parts(about, parts);
    json_t *properties = json_object(), *required = json_array();
    for (int32_t i = 0; i < count; i++) {
        json_t *part = json_pack("{ss}", "description", parts[i].help);
        json_object_update_new(part, describe(&parts[i], blank));
        json_t *usual = parts[i].kind == FIELD_OBJECT ? NULL : flinch_field_default(&parts[i], blank);
        if (usual)
            json_object_set_new(part, "default", usual);
        json_object_set_new(properties, parts[i].key, part);
        if (parts[i].required)
            json_array_append_new(required, json_string(parts[i].key));
    }
    return json_pack("{ss sb so so}", "type", "object", "additionalProperties", false, "required", required,
                     "properties", properties);
}

static json_t *describe_items(const field *about) {
    any_item blank = flinch_field_blank(about);
    json_t *each = describe(about->parts, &blank);
    if (about->kind == FIELD_LIST)
        return json_pack("{ss si so}", "type", "array", "maxItems", about->limit, "items", each);
    return json_pack("{ss si so* so}", "type", "object", "maxProperties", about->limit, "propertyNames",
                     about->choice ? describe_choices(about) : NULL, "additionalProperties", each);
}

static json_t *describe(const field *about, const any_item *blank) {
    switch (about->kind) {
    case FIELD_BOOL:
        return json_pack("{ss}", "type", "boolean");
    case FIELD_INT:
    case FIELD_VERSION:
        return describe_number(about, true);
    case FIELD_DENT:
        return describe_number(about, flinch_dent_setting_at(about->limit)->whole);
    case FIELD_STRING:
    case FIELD_IGNORED:
        return about->nullable ? json_pack("{s[ss]}", "type", "string", "null")
                               : json_pack("{ss}", "type", "string");
    case FIELD_CHOICE:
        return describe_choices(about);
    case FIELD_TUPLE:
        return describe_tuple(about, blank);
    case FIELD_OBJECT:
        return describe_object(about, blank);
    case FIELD_LIST:
    case FIELD_MAP:
        return describe_items(about);
    default:
        return describe_number(about, false);
    }
}

flinch_status flinch_profile_schema(char **text, flinch_error *error) {
    const field *whole = flinch_profile_fields();
    any_item blank = flinch_field_blank(whole);
    json_t *schema = json_pack("{ss ss ss}", "$schema", "http://json-schema.org/draft-07/schema#", "title",
                               "Flinch profile", "description", whole->help);
    json_object_update_new(schema, describe(whole, &blank));
    return flinch_json_hand_over(schema, text, error);
}
