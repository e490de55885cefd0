/* From a profile to JSON. */
#include "profile/write.h"

#include "json/reading.h"
#include "json/writing.h"

static bool is_left_out(const field *about, const char *item) {
    const void *value = item + about->offset;
    bool flagged = about->flag && *(const bool *)(item + about->flag);
    switch (about->kind) {
    case FIELD_IGNORED:
        return true;
    case FIELD_STRING:
        return !*(const char *const *)value && !flagged;
    case FIELD_LIST:
    case FIELD_MAP:
        return *(const int32_t *)(const void *)(item + about->count_offset) == 0;
    default:
        return (about->flag && !flagged) || (about->unset_below && *(const double *)value < about->low);
    }
}

static json_t *write_field(node at, const field *about, const char *item, const char *blank, bool full);

/* The schema gives these as defaults, and a sparse profile leaves them out. */
json_t *flinch_field_default(const field *about, const any_item *blank) {
    json_reader unheard = {.file = ""};
    const char *item = (const char *)blank;
    if (about->required || about->flag || about->kind == FIELD_VERSION || is_left_out(about, item))
        return NULL;
    return write_field(node_root(&unheard, NULL), about, item, item, false);
}

static void add(node at, json_t *whole, json_t *value) {
    if (at.key && json_object_get(whole, at.key))
        node_refuse(at, FLINCH_BAD_ARGUMENT, "is given twice");
    if ((at.key ? json_object_set_new(whole, at.key, value) : json_array_append_new(whole, value)) != 0)
        node_refuse(at, FLINCH_BAD_ARGUMENT, "is missing, not finite, not UTF-8, or of no known kind");
}

static json_t *write_parts(node at, const field *about, const char *item, const char *blank, bool full) {
    field parts[MAX_FIELDS];
    int32_t count = flinch_field_parts(about, parts);
    bool keyed = about->kind == FIELD_OBJECT;
    json_t *whole = keyed ? json_object() : json_array();
    for (int32_t i = 0; i < count; i++) {
        if (keyed && !parts[i].required && is_left_out(&parts[i], item))
            continue;
        node part = keyed ? node_member(&at, parts[i].key) : node_item(&at, (size_t)i);
        json_t *value = write_field(part, &parts[i], item, blank, full);
        json_t *usual =
            keyed && !full && item != blank ? flinch_field_default(&parts[i], (const void *)blank) : NULL;
        if (json_equal(value, usual) || (keyed && item == blank))
            json_decref(value);
        else
            add(part, whole, value);
        json_decref(usual);
    }
    return whole;
}

static json_t *write_items(node at, const field *about, const char *item, bool full) {
    const char *entries;
    int32_t count;
    memcpy(&entries, item + about->offset, sizeof entries);
    memcpy(&count, item + about->count_offset, sizeof count);
    if (count < 0 || count > about->limit || (count && !entries))
        return NULL;
    any_item blank = flinch_field_blank(about);
    json_t *whole = about->kind == FIELD_MAP ? json_object() : json_array();
    for (int32_t i = 0; i < count; i++) {
        const void *entry = entries + about->item_size * (size_t)i;
        node part = node_item(&at, (size_t)i); /* an entry with no name is refused as a list's would be */
        if (about->kind == FIELD_MAP)
            part.key = about->choice ? about->choice(*(const int32_t *)entry) : *(const char *const *)entry;
        add(part, whole, write_field(part, about->parts, entry, (const char *)&blank, full));
    }
    return whole;
}

static json_t *write_dent_number(const field *about, const flinch_dent_settings *settings) {
    float value = flinch_dent_setting_get(settings, about->limit);
    return flinch_dent_setting_at(about->limit)->whole ? json_integer((json_int_t)value)
                                                       : json_real(shortest_for_float(value, 1));
}

/* NULL if it cannot be written. */
static json_t *write_field(node at, const field *about, const char *item, const char *blank, bool full) {
    const void *value = item + about->offset;
    switch (about->kind) {
    case FIELD_BOOL:
        return json_boolean(*(const bool *)value);
    case FIELD_INT:
        return json_integer(*(const int32_t *)value);
    case FIELD_FLOAT:
        return json_real(shortest_for_float(*(const float *)value, 1));
    case FIELD_ANGLE:
        return json_real(shortest_for_float(*(const float *)value, RADIANS_PER_DEGREE));
    case FIELD_DOUBLE:
        return json_real(*(const double *)value);
    case FIELD_STRING:
        return about->nullable && !*(const char *const *)value ? json_null()
                                                               : json_string(*(const char *const *)value);
    case FIELD_CHOICE:
        return json_string(about->choice(*(const int32_t *)value));
    case FIELD_DENT:
        return write_dent_number(about, value);
    case FIELD_VERSION:
        return json_integer(FLINCH_PROFILE_VERSION);
    case FIELD_TUPLE:
    case FIELD_OBJECT:
        return write_parts(at, about, item, blank, full);
    case FIELD_LIST:
    case FIELD_MAP:
        return write_items(at, about, item, full);
    default:
        return NULL;
    }
}

flinch_status flinch_json_hand_over(json_t *document, char **text, flinch_error *error) {
    char *made = document && text ? pretty_text(document) : NULL;
    json_decref(document);
    if (!text)
        return FAIL(error, FLINCH_BAD_ARGUMENT, "there is no place for the text");
    if (!made)
        return FAIL(error, FLINCH_OUT_OF_MEMORY, "out of memory for a profile's text");
    *text = made;
    return FLINCH_OK;
}

static flinch_status check_it_loads(const char *name, const char *text, flinch_error *error) {
    flinch_profile *loaded;
    TRY(flinch_profile_load(&(flinch_file){.path = name, .bytes = text, .size = strlen(text)}, NULL, &loaded,
                            error));
    flinch_profile_destroy(loaded);
    return FLINCH_OK;
}

flinch_status flinch_profile_text(const flinch_profile *profile, flinch_profile_detail detail, char **text,
                                  flinch_error *error) {
    if (!profile || !text || (detail != FLINCH_PROFILE_SPARSE && detail != FLINCH_PROFILE_FULL))
        return FAIL(error, FLINCH_BAD_ARGUMENT,
                    "writing needs a profile, a known detail and a place for the text");
    json_reader faults = {.file = "the profile to be written"};
    any_item blank = flinch_field_blank(flinch_profile_fields());
    json_t *document = write_field(node_root(&faults, NULL), flinch_profile_fields(), (const char *)profile,
                                   (const char *)&blank, detail == FLINCH_PROFILE_FULL);
    char *made;
    TRY(flinch_json_hand_over(document, &made, error));
    flinch_status status = reader_failed(&faults)
                               ? FAIL(error, faults.error.status, "%s", faults.error.message)
                               : check_it_loads(faults.file, made, error);
    if (status == FLINCH_OK)
        *text = made;
    else
        free(made);
    return status;
}

void flinch_profile_text_free(char *text) {
    free(text);
}
