#include "gltf/json.h"

#include <jansson.h>

#define LONGEST_WORD 400

/* The values of open lists and objects are stacked at the start of one array. When one closes, its items move
 * to the end of that array, where they stay. */
typedef struct scanner {
    loader *load;
    char *at; /* in a copy of the text that ends in a zero; strings are ended and decoded in place */
    json *stacked, *settled;
    size_t text_length; /* of the last string */
} scanner;

static char peek(scanner *scan) {
    while (*scan->at == ' ' || *scan->at == '\n' || *scan->at == '\r' || *scan->at == '\t')
        scan->at++;
    return *scan->at;
}

static bool accept(scanner *scan, char wanted) {
    bool found = peek(scan) == wanted;
    scan->at += found;
    return found;
}

static const char *decode_text(scanner *scan, char *quote) {
    char *end = quote + 1;
    while (*end && *end != '"')
        end += end[0] == '\\' && end[1] ? 2 : 1;
    json_t *text =
        *end ? json_loadb(quote, (size_t)(end + 1 - quote), JSON_DECODE_ANY | JSON_ALLOW_NUL, NULL) : NULL;
    if (!text)
        return NULL;
    memcpy(quote, json_string_value(text), json_string_length(text) + 1); /* decoding never lengthens it */
    json_decref(text);
    scan->text_length = strlen(quote);
    scan->at = end + 1;
    return quote;
}

static const char *scan_text(scanner *scan) {
    if (!accept(scan, '"'))
        return NULL;
    char *start = scan->at, *end = start;
    while (*end != '"' && *end != '\\' && (signed char)*end >= ' ')
        end++;
    if (*end != '"')
        return decode_text(scan, start - 1);
    *end = 0;
    scan->text_length = (size_t)(end - start);
    scan->at = end + 1;
    return start;
}

static bool scan_word(scanner *scan, json *word) {
    char *end = scan->at;
    while ((*end >= '-' && *end <= '9') || *end == '+' || ((*end | ' ') >= 'a' && (*end | ' ') <= 'z'))
        end++;
    word->text = scan->at;
    word->length = (uint32_t)(end - scan->at);
    scan->at = end;
    return word->length > 0 && word->length <= LONGEST_WORD;
}

static int by_key(const void *a, const void *b) {
    return strcmp(((const json *)a)->key, ((const json *)b)->key);
}

/* Keys lie in the text, so their addresses give the order that they were written in. */
static int by_key_and_place(const void *a, const void *b) {
    const char *left = ((const json *)a)->key, *right = ((const json *)b)->key;
    int order = strcmp(left, right);
    return order ? order : (left > right) - (left < right);
}

/* Keeps the last of each repeated key, and returns how many are left. */
static uint32_t sort_members(json *members, uint32_t count) {
    qsort(members, count, sizeof *members, by_key_and_place);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++)
        if (i + 1 == count || by_key(&members[i], &members[i + 1]) != 0)
            members[kept++] = members[i];
    return kept;
}

static bool scan_value(scanner *scan, const char *key, int depth);

static bool scan_items(scanner *scan, json *value, int depth) {
    if (depth == JSON_MAX_NESTING)
        return REFUSE(scan->load, FLINCH_OVER_LIMIT, "its JSON nests deeper than the limit of %d",
                      JSON_MAX_NESTING);
    bool keyed = *scan->at++ == '{';
    json *first = scan->stacked;
    if (!accept(scan, keyed ? '}' : ']')) {
        do {
            const char *key = keyed ? scan_text(scan) : "";
            if (!key || (keyed && !accept(scan, ':')) || !scan_value(scan, key, depth + 1))
                return false;
        } while (accept(scan, ','));
        if (!accept(scan, keyed ? '}' : ']'))
            return false;
    }
    value->kind = keyed ? JSON_KIND_OBJECT : JSON_KIND_LIST;
    value->length = (uint32_t)(scan->stacked - first);
    scan->stacked = first;
    scan->settled -= value->length;
    value->items = memmove(scan->settled, first, value->length * sizeof *first);
    if (keyed && value->length > JSON_SHORT_OBJECT)
        value->length = sort_members(scan->settled, value->length);
    return true;
}

static bool scan_value(scanner *scan, const char *key, int depth) {
    json *value = scan->stacked++;
    char first = peek(scan);
    size_t key_length = *key ? scan->text_length : 0;
    *value = (json){.key = key,
                    .key_length = key_length < UINT16_MAX ? (uint16_t)key_length : UINT16_MAX,
                    .kind = first == '"' ? JSON_KIND_TEXT : JSON_KIND_WORD};
    if (first == '"')
        return (value->text = scan_text(scan)) != NULL;
    return first == '{' || first == '[' ? scan_items(scan, value, depth) : scan_word(scan, value);
}

/* Every value but the first comes after one of these marks. */
static size_t most_values(bytes text) {
    size_t count = 1;
    for (size_t start = 0; start < text.size; start += 255) {
        uint8_t some = 0; /* narrow, for the vectoriser */
        for (size_t i = start, end = text.size - start < 255 ? text.size : start + 255; i < end; i++)
            some += (uint8_t)((text.data[i] == ',') | ((text.data[i] | ' ') == '{'));
        count += some;
    }
    return count;
}

static void explain(loader *load, bytes text) {
    json_error_t error;
    json_t *tree = json_loadb((const char *)text.data, text.size, JSON_ALLOW_NUL | JSON_DECODE_ANY, &error);
    if (tree)
        (void)REFUSE(load, FLINCH_OVER_LIMIT, "a number is longer than the limit of %d characters",
                     LONGEST_WORD);
    else
        (void)DAMAGED(load, "%s at line %d, column %d: %s",
                      json_error_code(&error) == json_error_premature_end_of_input ? "the file is cut short"
                                                                                   : "bad JSON",
                      error.line, error.column, error.text);
    json_decref(tree);
}

const json *flinch_json_index(loader *load, bytes text, arena *memory) {
    size_t capacity = most_values(text);
    if (!flinch_io_spend(load, text.size + (uint64_t)capacity * sizeof(json)))
        return NULL;
    char *copy = arena_take(memory, text.size + 1, 1, false);
    json *values = arena_take(memory, capacity, sizeof *values, false);
    if (!copy || !values) {
        out_of_memory(load);
        return NULL;
    }
    copy[text.size] = 0;
    scanner scan = {load, memcpy(copy, text.data, text.size), values, values + capacity, 0};
    if (scan_value(&scan, "", 0) && peek(&scan) == 0 && scan.at == copy + text.size)
        return values;
    if (!failed(load))
        explain(load, text);
    return NULL;
}

const json *flinch_json_sorted_member(const json *object, const char *key) {
    return bsearch(&(json){.key = key}, object->items, object->length, sizeof(json), by_key);
}

double flinch_json_number(const json *value) {
    if (!value || value->kind != JSON_KIND_WORD)
        return NAN;
    uint32_t whole = 0, digits = 0;
    for (; digits < value->length && digits < 9 && value->text[digits] >= '0' && value->text[digits] <= '9';
         digits++)
        whole = 10 * whole + (uint32_t)(value->text[digits] - '0');
    if (digits == value->length)
        return whole;
    json_t *real = json_loadb(value->text, value->length, JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL, NULL);
    double number = json_is_real(real) ? json_real_value(real) : (double)NAN;
    json_decref(real);
    return number;
}

static bool same_text(loader *load, const char *a, const char *b) {
    return flinch_io_spend(load, sizeof(json) + strlen(a)) && strcmp(a, b) == 0;
}

bool flinch_json_same(loader *load, const json *a, const json *b) {
    if (a == b || !a || !b || a->kind != b->kind || a->length != b->length)
        return a == b;
    if (a->kind == JSON_KIND_TEXT)
        return same_text(load, a->text, b->text);
    if (a->kind == JSON_KIND_WORD)
        return memcmp(a->text, b->text, a->length) == 0;
    for (uint32_t i = 0; i < a->length; i++)
        if (!same_text(load, a->items[i].key, b->items[i].key) ||
            !flinch_json_same(load, &a->items[i], &b->items[i]))
            return false;
    return true;
}
