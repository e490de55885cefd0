#include "fbx/importer/records.h"

#include <ctype.h>
#include <zlib.h>

#define POOL_SIZE 65536
#define BINARY_HEADER 27
/* From this version on, a binary record's sizes have 64 bits. */
#define WIDE_VERSION 7500

void *flinch_fbx_take_small(fbx_document *doc, size_t size) {
    size = (size + 7) / 8 * 8;
    if (doc->pool_left < size) {
        doc->pool = TAKE(doc->load, uint8_t, POOL_SIZE);
        doc->pool_left = doc->pool ? POOL_SIZE : 0;
    }
    if (!doc->pool)
        return NULL;
    doc->pool_left -= size;
    return doc->pool + doc->pool_left;
}

static bytes take(fbx_document *doc, bytes *rest, uint64_t size) {
    if (size > rest->size)
        size = DAMAGED(doc->load, "the FBX is cut short or damaged: a value runs past the end of its record");
    bytes front = {rest->data, (size_t)size};
    *rest = bytes_after(*rest, front.size);
    return front;
}

static uint64_t take_whole(fbx_document *doc, bytes *rest, size_t size) {
    uint64_t number = 0;
    for (bytes digits = take(doc, rest, size); digits.size > 0;)
        number = number << 8 | digits.data[--digits.size];
    return number;
}

static size_t size_of(int type) {
    return strchr("DLdl", type) ? 8 : strchr("FIfi", type) ? 4 : type == 'Y' ? 2 : 1;
}

static double number_of(int type, uint64_t bits) {
    uint32_t low = (uint32_t)bits;
    float single;
    double twice;
    memcpy(&single, &low, sizeof single);
    memcpy(&twice, &bits, sizeof twice);
    type = toupper(type);
    return type == 'D'   ? twice
           : type == 'F' ? (double)single
           : type == 'L' ? (double)(int64_t)bits
                         : (int32_t)low;
}

static fbx_value take_binary_value(fbx_document *doc, bytes *rest) {
    int type = (int)take_whole(doc, rest, 1);
    if (type == 'S' || type == 'R')
        return (fbx_value){.type = 'S', .data = take(doc, rest, take_whole(doc, rest, 4))};
    if (type < 'a') {
        uint64_t bits = take_whole(doc, rest, size_of(type));
        return (fbx_value){.type = 'L', .whole = (int64_t)bits, .number = number_of(type, bits)};
    }
    fbx_value array = {.type = (char)type, .length = (uint32_t)take_whole(doc, rest, 4)};
    array.deflated = take_whole(doc, rest, 4) != 0;
    array.data = take(doc, rest, take_whole(doc, rest, 4));
    return array;
}

static void parse_binary(fbx_document *doc, bytes whole, size_t word, bytes rest, fbx_record **last) {
    for (uint64_t end; rest.size > 0 && !failed(doc->load) && (end = take_whole(doc, &rest, word)) != 0;) {
        bytes inside = take(doc, &rest, end - (uint64_t)(rest.data - whole.data));
        take(doc, &inside, word);
        uint64_t value_size = take_whole(doc, &inside, word);
        fbx_record *record = *last = flinch_fbx_take_small(doc, sizeof *record);
        if (!record)
            return;
        record->name = take(doc, &inside, take_whole(doc, &inside, 1));
        bytes values = take(doc, &inside, value_size);
        for (fbx_value **value = &record->values; values.size > 0 && !failed(doc->load);
             value = &(*value)->next) {
            if (!(*value = flinch_fbx_take_small(doc, sizeof **value)))
                return;
            **value = take_binary_value(doc, &values);
        }
        parse_binary(doc, whole, word, inside, &record->children);
        last = &record->next;
    }
}

static bytes take_until(bytes *rest, char end) {
    const uint8_t *found = memchr(rest->data, end, rest->size);
    bytes front = {rest->data, found ? (size_t)(found - rest->data) : rest->size};
    *rest = bytes_after(*rest, front.size + (found != NULL));
    return front;
}

static bytes take_word(bytes *rest) {
    while (rest->size > 0 && (*rest->data <= ' ' || *rest->data == ',' || *rest->data == ';'))
        if (*rest->data == ';')
            take_until(rest, '\n');
        else
            *rest = bytes_after(*rest, 1);
    bytes word = {rest->data, 0};
    while (word.size < rest->size && word.data[word.size] > ' ' && !strchr(",;:{}\"", word.data[word.size]))
        word.size++;
    word.size += word.size == 0 && rest->size > 0;
    *rest = bytes_after(*rest, word.size);
    return word;
}

/* The importer sets no locale. */
static fbx_value number_from_text(bytes word) {
    char text[64] = "";
    memcpy(text, word.data, word.size < sizeof text ? word.size : sizeof text - 1);
    return (fbx_value){.type = 'L',
                       .whole = isalpha((uint8_t)*text) ? *text : strtoll(text, NULL, 10),
                       .number = strtod(text, NULL)};
}

/* `Name: 1, "text" { ... }`, or for an array, `Name: *3 { a: 1, 2, 3 }`. */
static void parse_text(fbx_document *doc, bytes *rest, fbx_record **last) {
    fbx_record *record = NULL;
    fbx_value **value = NULL;
    for (bytes word; !failed(doc->load) && (word = take_word(rest)).size > 0 && *word.data != '}';) {
        if (*word.data != '"' && *word.data != '{' && starts_with(*rest, ":")) {
            *rest = bytes_after(*rest, 1);
            if (!(record = *last = flinch_fbx_take_small(doc, sizeof *record)))
                return;
            record->name = word;
            last = &record->next;
            value = &record->values;
        } else if (record && *word.data == '{') {
            parse_text(doc, rest, &record->children);
        } else if (record && (*value = flinch_fbx_take_small(doc, sizeof **value))) {
            **value = *word.data == '"' ? (fbx_value){.type = 'S', .data = take_until(rest, '"')}
                                        : number_from_text(bytes_after(word, *word.data == '*'));
            if (*word.data == '*') {
                **value = (fbx_value){
                    .type = 'a', .length = (uint32_t)(*value)->whole, .data = take_until(rest, '}')};
                take_until(&(*value)->data, ':');
            }
            value = &(*value)->next;
        }
    }
}

bool flinch_fbx_parse(fbx_document *doc, bytes content) {
    bytes rest = content;
    doc->is_text = !starts_with(content, "Kaydara FBX Binary");
    if (doc->is_text) {
        parse_text(doc, &rest, &doc->root.children);
    } else {
        take(doc, &rest, BINARY_HEADER - 4);
        size_t word = take_whole(doc, &rest, 4) >= WIDE_VERSION ? 8 : 4;
        parse_binary(doc, content, word, rest, &doc->root.children);
    }
    return !failed(doc->load);
}

const fbx_record *flinch_fbx_child(const fbx_record *record, const char *name) {
    record = record ? record->children : NULL;
    while (record && !is_text(record->name, name))
        record = record->next;
    return record;
}

fbx_value flinch_fbx_value(const fbx_record *record, int32_t index) {
    const fbx_value *value = record ? record->values : NULL;
    for (; value && index > 0; index--)
        value = value->next;
    return value ? *value : (fbx_value){0};
}

const double *flinch_fbx_array(fbx_document *doc, const fbx_record *record, const char *name,
                               int32_t *count) {
    fbx_value array = flinch_fbx_value(flinch_fbx_child(record, name), 0);
    *count = 0;
    double *numbers =
        array.length > 0 && array.length <= INT32_MAX ? TAKE(doc->load, double, array.length) : NULL;
    if (!numbers)
        return NULL;
    size_t size = size_of(array.type);
    if (array.deflated) {
        uLongf length = array.length * size;
        uint8_t *plain = TAKE_UNSET(doc->load, uint8_t, length);
        if (!plain || uncompress(plain, &length, array.data.data, array.data.size) != Z_OK)
            length = DAMAGED(doc->load, "the FBX is damaged: its %s cannot be unpacked", name);
        array.data = (bytes){plain, length};
    }
    for (uint32_t i = 0; i < array.length && !failed(doc->load); i++)
        numbers[i] = array.type == 'a' ? number_from_text(take_word(&array.data)).number
                                       : number_of(array.type, take_whole(doc, &array.data, size));
    *count = failed(doc->load) ? 0 : (int32_t)array.length;
    return *count ? numbers : NULL;
}
