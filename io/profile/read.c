/* From JSON to a profile. */
#include "profile/fields.h"
#include "json/reading.h"

typedef struct owned_profile {
    flinch_profile profile; /* first, so that the two share an address */
    arena memory;
} owned_profile;

static void read_field(arena *memory, node at, const field *about, char *item);

static const char *keep(arena *memory, node at, const char *text) {
    const char *kept = arena_string(memory, text);
    if (!kept)
        node_refuse(at, FLINCH_OUT_OF_MEMORY, "out of memory");
    return kept;
}

static void read_parts(arena *memory, node at, const field *about, char *item) {
    field parts[MAX_FIELDS];
    const char *keys[MAX_FIELDS + 1] = {NULL};
    int32_t count = flinch_field_parts(about, parts);
    for (int32_t i = 0; i < count; i++)
        keys[i] = parts[i].key;
    if (about->kind == FIELD_TUPLE ? !node_tuple(at, (size_t)count) : !node_object(at, keys))
        return;
    for (int32_t i = 0; i < count; i++) {
        node part = about->kind == FIELD_TUPLE ? node_item(&at, (size_t)i) : node_member(&at, parts[i].key);
        read_field(memory, parts[i].required ? node_required(part) : part, &parts[i], item);
    }
}

static void read_name(arena *memory, node map, const field *about, const char *name, char *entry) {
    if (about->choice) {
        const char *names[MAX_FIELDS];
        flinch_field_choices(about, names);
        int32_t index = node_find(map, "key", name, names);
        memcpy(entry, &index, sizeof index);
    } else {
        const char *kept = keep(memory, map, name);
        memcpy(entry, &kept, sizeof kept);
    }
}

static void read_items(arena *memory, node at, const field *about, char *item) {
    bool named = about->kind == FIELD_MAP;
    int32_t count = named ? node_map(at, about->limit) : node_list(at, about->limit);
    char *entries = count ? arena_new(memory, (size_t)count, about->item_size) : NULL;
    if (count && !entries)
        node_refuse(at, FLINCH_OUT_OF_MEMORY, "out of memory");
    any_item blank = flinch_field_blank(about);
    void *member = json_object_iter(at.value);
    for (int32_t i = 0; entries && i < count && node_present(at); i++) {
        char *entry = memcpy(entries + about->item_size * (size_t)i, &blank, about->item_size);
        const char *name = json_object_iter_key(member);
        if (named)
            read_name(memory, at, about, name, entry);
        read_field(memory, named ? node_member(&at, name) : node_item(&at, (size_t)i), about->parts, entry);
        member = json_object_iter_next(at.value, member);
    }
    memcpy(item + about->offset, &entries, sizeof entries);
    memcpy(item + about->count_offset, &count, sizeof count);
}

static void read_dent_number(node at, const field *about, flinch_dent_settings *settings) {
    int32_t whole;
    float value;
    flinch_error error;
    if (flinch_dent_setting_at(about->limit)->whole)
        node_int(at, (int32_t)about->low, (int32_t)about->high, &whole);
    if (node_float(at, about->low, about->high, &value) &&
        flinch_dent_setting_set(settings, about->limit, value, &error) != FLINCH_OK)
        node_refuse(at, error.status, "%s", error.message);
}

static void read_field(arena *memory, node at, const field *about, char *item) {
    if (!node_present(at))
        return;
    void *value = item + about->offset;
    const char *names[MAX_FIELDS], *text;
    double degrees;
    if (about->flag)
        *(bool *)(item + about->flag) = !about->nullable || json_is_null(at.value);
    switch (about->kind) {
    case FIELD_BOOL:
        node_bool(at, value);
        break;
    case FIELD_INT:
        node_int(at, (int32_t)about->low, (int32_t)about->high, value);
        break;
    case FIELD_FLOAT:
        node_float(at, about->low, about->high, value);
        break;
    case FIELD_ANGLE:
        if (node_double(at, about->low, about->high, &degrees))
            *(float *)value = (float)(degrees * RADIANS_PER_DEGREE);
        break;
    case FIELD_DOUBLE:
        node_double(at, about->low, about->high, value);
        break;
    case FIELD_STRING:
        if (!(about->nullable && json_is_null(at.value)) && node_string(at, &text))
            *(const char **)value = keep(memory, at, text);
        break;
    case FIELD_CHOICE:
        flinch_field_choices(about, names);
        node_choice(at, names, value);
        break;
    case FIELD_DENT:
        read_dent_number(at, about, value);
        break;
    case FIELD_IGNORED:
        node_string(at, &text);
        break;
    case FIELD_VERSION: /* read before all else */
        break;
    case FIELD_TUPLE:
    case FIELD_OBJECT:
        read_parts(memory, at, about, item);
        break;
    case FIELD_LIST:
    case FIELD_MAP:
        read_items(memory, at, about, item);
        break;
    }
}

flinch_status flinch_profile_load(const flinch_file *file, const flinch_allocator *allocator,
                                  flinch_profile **profile, flinch_error *error) {
    if (!file || !(file->path || file->bytes) || !profile)
        return FAIL(error, FLINCH_BAD_ARGUMENT,
                    "a profile needs a path or bytes, and a place for the result");
    json_reader reader = {.file = file->path ? file->path : "profile"};
    node root = node_root(
        &reader, file->bytes ? reader_parse(&reader, file->bytes, file->size, FLINCH_MAX_PROFILE_BYTES)
                             : reader_load(&reader, FLINCH_MAX_PROFILE_BYTES));
    arena memory = {.allocator = allocator ? *allocator : (flinch_allocator){0}};
    flinch_profile read = flinch_default_profile();
    node_version(&root, FLINCH_PROFILE_VERSION);
    read_field(&memory, root, flinch_profile_fields(), (char *)&read);
    json_decref(root.value);
    owned_profile *owned = reader_failed(&reader) ? NULL : ARENA_NEW(&memory, owned_profile, 1);
    if (owned) {
        *owned = (owned_profile){read, memory};
        *profile = &owned->profile;
        return FLINCH_OK;
    }
    node_refuse(node_root(&reader, NULL), FLINCH_OUT_OF_MEMORY, "out of memory");
    arena_free(memory);
    return FAIL(error, reader.error.status, "%s", reader.error.message);
}

void flinch_profile_destroy(flinch_profile *profile) {
    if (profile)
        arena_free(((owned_profile *)profile)->memory);
}
