/* An FBX file as it is written, binary or text: a tree of named records with values, and the objects and
 * connections that those describe. Assimp keeps these to itself, and gets transforms and animation wrong. */
#ifndef FLINCH_IO_FBX_RECORDS_H
#define FLINCH_IO_FBX_RECORDS_H

#include "model/loader.h"

typedef struct fbx_value {
    char type; /* 'S' for text, 'L' for a number; an array's is binary FBX's letter, or 'a' if it is text */
    bool deflated;
    uint32_t length; /* of an array */
    int64_t whole;
    double number;
    bytes data;
    struct fbx_value *next;
} fbx_value;

typedef struct fbx_record {
    bytes name;
    fbx_value *values;
    struct fbx_record *children, *next;
} fbx_record;

typedef struct fbx_link {
    struct fbx_object *object;
    bytes property; /* of the parent; may be empty */
    struct fbx_link *next;
} fbx_link;

typedef struct fbx_object {
    int64_t id;
    const fbx_record *record;
    const fbx_record *defaults; /* the template of its kind, or NULL */
    bytes name, subtype;
    fbx_link *children; /* in the file's order */
    fbx_link *parents;
    int32_t node;             /* of a model, in the draft; else FLINCH_NONE */
    struct fbx_drive *drives; /* what the take in hand does to it */
} fbx_object;

typedef struct fbx_document {
    loader *load;
    fbx_record root;
    bool is_text;
    fbx_object *objects; /* in the file's order; the first is the scene's root */
    int32_t object_count;
    uint8_t *pool; /* for the many small allocations */
    size_t pool_left;
} fbx_document;

/* The outline has been checked, so the nesting is bounded. */
bool flinch_fbx_parse(fbx_document *doc, bytes content);
bool flinch_fbx_connect(fbx_document *doc);
/* Zeroed; NULL on failure. */
void *flinch_fbx_take_small(fbx_document *doc, size_t size);

/* These take NULL, and give NULL or zeros for what is not there. */
const fbx_record *flinch_fbx_child(const fbx_record *record, const char *name);
fbx_value flinch_fbx_value(const fbx_record *record, int32_t index);
const double *flinch_fbx_array(fbx_document *doc, const fbx_record *record, const char *name, int32_t *count);

/* Leaves `numbers` alone if neither the object nor its template has the property. */
void flinch_fbx_property(const fbx_object *object, const char *name, double *numbers, int32_t count);

static inline double fbx_number(const fbx_object *object, const char *name, double absent) {
    flinch_fbx_property(object, name, &absent, 1);
    return absent;
}

static inline bool is_text(bytes text, const char *wanted) {
    return text.size == strlen(wanted) && (text.size == 0 || starts_with(text, wanted));
}

/* The first link from `link` on to an object of that kind, and unless it is NULL, that subtype. */
static inline const fbx_link *fbx_next(const fbx_link *link, const char *kind, const char *subtype) {
    while (link && !(is_text(link->object->record->name, kind) &&
                     (!subtype || is_text(link->object->subtype, subtype))))
        link = link->next;
    return link;
}

// NOLINTBEGIN(bugprone-macro-parentheses): `link` is declared here
#define FOR_EACH_LINK(link, links, kind, subtype)                                                            \
    for (const fbx_link *link = fbx_next(links, kind, subtype); link;                                        \
         (link) = fbx_next((link)->next, kind, subtype))
// NOLINTEND(bugprone-macro-parentheses)

#endif
