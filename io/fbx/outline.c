/* Holds an FBX file to the limits before Assimp sees it. Binary or text, it is a tree of named records, whose
 * arrays say how long they are. */
#include "fbx/fbx.h"

#include <ctype.h>

#define MAX_NESTING 256
#define BINARY_HEADER 27
/* From this version on, a binary record's sizes have 64 bits. */
#define WIDE_VERSION 7500

typedef struct outline {
    loader *load;
    bytes content;
    size_t word; /* the bytes in each of a binary record's sizes */
    uint64_t nodes, joints, takes, corners;
} outline;

static bool is(bytes name, const char *text) {
    return name.size == strlen(text) && starts_with(name, text);
}

static bool within(outline *scan, uint64_t count, int32_t limit, const char *what) {
    return count <= (uint64_t)limit ||
           REFUSE(scan->load, FLINCH_OVER_LIMIT, "it has over %d %s, the limit", limit, what);
}

static bool count_record(outline *scan, bytes name, int depth) {
    scan->nodes += depth == 1 && is(name, "Model");
    scan->takes += depth == 1 && is(name, "AnimationStack");
    return within(scan, (uint64_t)depth, MAX_NESTING, "levels of nesting") &&
           within(scan, scan->nodes, FLINCH_MAX_FILE_NODES, "nodes") &&
           within(scan, scan->takes, FLINCH_MAX_MODEL_CLIPS, "clips");
}

static bool count_text(outline *scan, bytes record, bytes text) {
    scan->joints += is(record, "Model") && is(text, "LimbNode");
    return within(scan, scan->joints, FLINCH_MAX_JOINTS, "joints");
}

/* A blend shape has "Vertices" too, so those are not added up. A triangle takes at most three corners. */
static bool count_array(outline *scan, bytes record, uint64_t length, size_t item_size) {
    scan->corners += is(record, "PolygonVertexIndex") ? length : 0;
    return within(scan, is(record, "Vertices") ? length / 3 : 0, FLINCH_MAX_VERTICES, "vertices") &&
           within(scan, scan->corners / 3, 2 * FLINCH_MAX_VERTICES, "triangles") &&
           within(scan, is(record, "KeyTime") ? length : 0, FLINCH_MAX_CLIP_KEYS, "keys in a curve") &&
           flinch_io_spend(scan->load, length * item_size);
}

static bool cut_short(outline *scan) {
    return DAMAGED(scan->load,
                   "the FBX is cut short or damaged: a record runs past the end of what holds it");
}

/* Takes `size` bytes from the front of `rest`. */
static bytes take(outline *scan, bytes *rest, uint64_t size) {
    bytes front = {rest->data, size <= rest->size || cut_short(scan) ? (size_t)size : 0};
    *rest = bytes_after(*rest, front.size);
    return front;
}

static uint64_t take_number(outline *scan, bytes *rest, size_t size) {
    uint64_t number = 0;
    for (bytes digits = take(scan, rest, size); digits.size > 0;)
        number = number << 8 | digits.data[--digits.size];
    return number;
}

static void scan_properties(outline *scan, bytes record, bytes rest) {
    while (rest.size > 0 && !failed(scan->load)) {
        int type = (int)take_number(scan, &rest, 1);
        size_t size = strchr("DLdl", type) ? 8 : strchr("FIfi", type) ? 4 : type == 'Y' ? 2 : 1;
        if (type == 'S' || type == 'R') {
            count_text(scan, record, take(scan, &rest, take_number(scan, &rest, 4)));
        } else if (type >= 'a') {
            count_array(scan, record, take_number(scan, &rest, 4), size);
            take(scan, &rest, 4); /* how it is packed */
            take(scan, &rest, take_number(scan, &rest, 4));
        } else {
            take(scan, &rest, size);
        }
    }
}

/* A list of records ends with its parent, or at one that is all zeros. */
static void scan_records(outline *scan, bytes rest, int depth) {
    while (rest.size > 0 && !failed(scan->load)) {
        uint64_t end = take_number(scan, &rest, scan->word);
        if (end == 0)
            return;
        bytes record = take(scan, &rest, end - (uint64_t)(rest.data - scan->content.data));
        take(scan, &record, scan->word); /* how many properties */
        uint64_t property_size = take_number(scan, &record, scan->word);
        bytes name = take(scan, &record, take_number(scan, &record, 1));
        scan_properties(scan, name, take(scan, &record, property_size));
        if (count_record(scan, name, depth))
            scan_records(scan, record, depth + 1);
    }
}

static void scan_binary(outline *scan) {
    bytes rest = scan->content;
    take(scan, &rest, BINARY_HEADER - 5);
    if (take_number(scan, &rest, 1) == 1)
        (void)REFUSE(scan->load, FLINCH_UNSUPPORTED, "the FBX is big-endian: export it again");
    scan->word = take_number(scan, &rest, 4) >= WIDE_VERSION ? 8 : 4;
    scan_records(scan, rest, 0);
}

static bytes take_until(bytes *rest, char end) {
    const uint8_t *found = memchr(rest->data, end, rest->size);
    bytes front = {rest->data, found ? (size_t)(found - rest->data) : rest->size};
    *rest = bytes_after(*rest, front.size + (found != NULL));
    return front;
}

/* `Name: 1, "text", *3 { ... }`, where the star gives an array's length; a semicolon starts a comment. */
static void scan_text(outline *scan) {
    bytes rest = scan->content, record = {0}, word = {0};
    int depth = 0;
    while (rest.size > 0 && !failed(scan->load)) {
        bytes mark = take(scan, &rest, 1);
        if (*mark.data == ';') {
            take_until(&rest, '\n');
        } else if (*mark.data == '"') {
            count_text(scan, record, take_until(&rest, '"'));
        } else if (*mark.data == ':') {
            record = word;
            count_record(scan, record, depth);
        } else if (*mark.data == '*') {
            uint64_t length = 0;
            while (rest.size > 0 && isdigit(*rest.data) && length <= UINT32_MAX)
                length = 10 * length + take_number(scan, &rest, 1) - '0';
            count_array(scan, record, length, sizeof(float));
        }
        depth = max_i(depth + (*mark.data == '{') - (*mark.data == '}'), 0);
        if (isalpha(*mark.data))
            word = word.size > 0 && word.data + word.size == mark.data ? (bytes){word.data, word.size + 1}
                                                                       : mark;
    }
    if (depth > 0)
        cut_short(scan);
}

bool flinch_fbx_check_outline(loader *load, bytes content) {
    outline scan = {.load = load, .content = content};
    uint64_t unpacked = load->bytes_unpacked;
    if (starts_with(content, "Kaydara FBX Binary"))
        scan_binary(&scan);
    else
        scan_text(&scan);
    load->bytes_unpacked = unpacked; /* the arrays are unpacked in the importer, not here */
    return !failed(load);
}
