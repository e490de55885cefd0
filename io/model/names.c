/* Names as files have them, made into valid and distinct ones. */
#include "model/draft.h"

#include <jansson.h>

static bool is_utf8(const char *text) {
    json_t *checked = json_string(text);
    bool valid = checked != NULL;
    json_decref(checked);
    return valid;
}

const char *flinch_io_copy_name(loader *load, const char *name) {
    if (!name || !*name)
        return "";
    bool latin1 = !is_utf8(name); /* as old FBX exporters write; distinct names stay distinct */
    uint8_t *copy = TAKE(load, uint8_t, strlen(name) * (latin1 ? 2 : 1) + 1);
    if (!copy)
        return "";
    size_t length = 0;
    for (const uint8_t *c = (const uint8_t *)name; *c; c++) {
        if (latin1 && *c >= 0x80)
            copy[length++] = 0xc0 | *c >> 6;
        copy[length++] = latin1 ? *c & (*c >= 0x80 ? 0xbf : 0xff) : *c;
    }
    return (const char *)copy;
}

/* `taken` maps each name to how many times it has been given out. */
static const char *number_name(loader *load, json_t *taken, const char *name) {
    json_t *uses = json_object_get(taken, name);
    json_int_t number = json_integer_value(uses);
    if (number == 0) {
        json_integer_set(uses, 1);
        return name;
    }
    size_t size = strlen(name) + 24;
    char *numbered = TAKE(load, char, size);
    if (!numbered)
        return name;
    do
        (void)snprintf(numbered, size, "%s_%lld", name, (long long)++number);
    while (json_object_get(taken, numbered));
    json_integer_set(uses, number);
    if (json_object_set_new_nocheck(taken, numbered, json_integer(1)) != 0)
        out_of_memory(load);
    return numbered;
}

bool flinch_io_make_unique(loader *load, const char **names, int32_t count) {
    json_t *taken = json_object();
    for (int32_t i = 0; i < count; i++)
        if (names[i] && json_object_set_new_nocheck(taken, names[i], json_integer(0)) != 0)
            out_of_memory(load);
    for (int32_t i = 0; i < count && !failed(load); i++)
        if (names[i])
            names[i] = number_name(load, taken, names[i]);
    json_decref(taken);
    return !failed(load);
}
