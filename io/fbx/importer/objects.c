/* An FBX file's objects, their properties and the connections between them. */
#include "fbx/importer/records.h"

/* A property's name, type, label and flags come before its numbers. */
#define FIRST_NUMBER 4

static const fbx_record *find_property(const fbx_record *owner, const char *name) {
    const fbx_record *list = flinch_fbx_child(owner, "Properties70"), *found = NULL;
    for (const fbx_record *entry = list ? list->children : NULL; entry; entry = entry->next)
        if (entry->values && is_text(entry->values->data, name))
            found = entry;
    return found;
}

void flinch_fbx_property(const fbx_object *object, const char *name, double *numbers, int32_t count) {
    const fbx_record *entry = find_property(object->record, name);
    entry = entry ? entry : find_property(object->defaults, name);
    for (int32_t i = 0; i < count && flinch_fbx_value(entry, FIRST_NUMBER + i).type == 'L'; i++)
        numbers[i] = flinch_fbx_value(entry, FIRST_NUMBER + i).number;
}

/* Text has "Kind::name", and binary has the name, a zero, a one and the kind. */
static bytes without_kind(const fbx_document *doc, bytes name) {
    for (size_t i = 0; i + 1 < name.size; i++)
        if (memcmp(name.data + i, doc->is_text ? "::" : "\0\1", 2) == 0)
            return doc->is_text ? bytes_after(name, i + 2) : (bytes){name.data, i};
    return name;
}

static const fbx_record *find_template(const fbx_document *doc, bytes kind) {
    for (const fbx_record *type = flinch_fbx_child(flinch_fbx_child(&doc->root, "Definitions"), "ObjectType");
         type; type = type->next) {
        bytes name = flinch_fbx_value(type, 0).data;
        if (name.size == kind.size && name.size > 0 && memcmp(name.data, kind.data, kind.size) == 0)
            return flinch_fbx_child(type, "PropertyTemplate");
    }
    return NULL;
}

typedef struct index_entry {
    int64_t id;
    fbx_object *object;
    fbx_link **last_child;
} index_entry;

static int by_id(const void *a, const void *b) {
    int64_t left = ((const index_entry *)a)->id, right = ((const index_entry *)b)->id;
    return (left > right) - (left < right);
}

static index_entry *list_objects(fbx_document *doc) {
    const fbx_record *list = flinch_fbx_child(&doc->root, "Objects"), *first = list ? list->children : NULL;
    int32_t count = 1;
    for (const fbx_record *record = first; record; record = record->next)
        count++;
    doc->objects = TAKE(doc->load, fbx_object, count);
    index_entry *index = TAKE(doc->load, index_entry, count);
    if (!doc->objects || !index)
        return NULL;
    doc->objects[doc->object_count++] = (fbx_object){.record = &doc->root};
    for (const fbx_record *record = first; record; record = record->next)
        doc->objects[doc->object_count++] =
            (fbx_object){.id = flinch_fbx_value(record, 0).whole,
                         .record = record,
                         .defaults = find_template(doc, record->name),
                         .name = without_kind(doc, flinch_fbx_value(record, 1).data),
                         .subtype = flinch_fbx_value(record, 2).data,
                         .node = FLINCH_NONE};
    for (int32_t i = 0; i < count; i++)
        index[i] = (index_entry){doc->objects[i].id, &doc->objects[i], &doc->objects[i].children};
    qsort(index, (size_t)count, sizeof *index, by_id);
    return index;
}

bool flinch_fbx_connect(fbx_document *doc) {
    index_entry *index = list_objects(doc);
    for (const fbx_record *entry = flinch_fbx_child(flinch_fbx_child(&doc->root, "Connections"), "C");
         index && entry; entry = entry->next) {
        index_entry *ends[2];
        for (int32_t i = 0; i < 2; i++)
            ends[i] = bsearch(&(index_entry){.id = flinch_fbx_value(entry, 1 + i).whole}, index,
                              (size_t)doc->object_count, sizeof *index, by_id);
        bool from_object = starts_with(flinch_fbx_value(entry, 0).data, "O");
        fbx_link *links =
            from_object && ends[0] && ends[1] ? flinch_fbx_take_small(doc, 2 * sizeof *links) : NULL;
        if (!links)
            continue;
        bytes property = flinch_fbx_value(entry, 3).data;
        links[0] = (fbx_link){ends[0]->object, property, NULL};
        links[1] = (fbx_link){ends[1]->object, property, ends[0]->object->parents};
        *ends[1]->last_child = &links[0];
        ends[1]->last_child = &links[0].next;
        ends[0]->object->parents = &links[1];
    }
    return !failed(doc->load);
}
