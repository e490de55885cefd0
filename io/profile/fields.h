/* The profile format as a table. The reader, the writer and the schema all walk it, so they cannot disagree.
 */
#ifndef FLINCH_PROFILE_FIELDS_H
#define FLINCH_PROFILE_FIELDS_H

#include "base/memory.h"
#include "flinch/dent.h"
#include "flinch/montage.h"
#include "flinch/profile_file.h"

#define MAX_FIELDS 48
#define RADIANS_PER_DEGREE (3.14159265358979323846 / 180)

typedef enum field_kind {
    FIELD_BOOL,
    FIELD_INT,
    FIELD_FLOAT,
    FIELD_ANGLE, /* a float: degrees in the file, radians in memory */
    FIELD_DOUBLE,
    FIELD_STRING,
    FIELD_CHOICE,
    FIELD_DENT,    /* a number of flinch_dent_settings, which the library describes */
    FIELD_IGNORED, /* a string for editors */
    FIELD_VERSION,
    FIELD_TUPLE,  /* its parts, as a list */
    FIELD_OBJECT, /* its parts, by key */
    FIELD_LIST,   /* any number of its one part */
    FIELD_MAP     /* the same, by name; an item starts with its name, or with one of the choices */
} field_kind;

/* Room for an item of any list. */
typedef union any_item {
    flinch_profile profile;
    flinch_role_def role;
    flinch_joint_pair pair;
    flinch_clip_file_def clip_file;
    flinch_body_def body;
    flinch_limb_def limb;
    flinch_region_def region;
    flinch_slot_def slot;
    flinch_mask_def mask;
    flinch_montage_def montage;
    flinch_segment_def segment;
    flinch_section_def section;
    flinch_notify_def notify;
    flinch_curve_def curve;
    flinch_warp_def warp;
    flinch_clip_settings clip;
    flinch_reaction_def reaction;
} any_item;

/* Offsets count from the start of the enclosing item: the profile, or an entry of a list or map. */
typedef struct field {
    const char *key;
    field_kind kind;
    size_t offset;
    const char *help;
    bool required;
    bool nullable;      /* a string that may be null */
    bool unset_below;   /* a value under `low` stands for "left out" */
    bool dent_settings; /* an object that has the dent's numbers before its own parts */
    size_t flag; /* if not 0, a bool that says that it was given; for a nullable string, that it was null */
    double low, high;
    const char *(*choice)(int32_t index); /* NULL past the last */
    const struct field *parts;
    int32_t part_count;
    int32_t limit; /* of a list or map; for FIELD_DENT, the setting's index */
    size_t count_offset, item_size;
    void (*start)(any_item *item); /* NULL: an item starts as zeros */
} field;

const field *flinch_profile_fields(void);
/* Returns how many parts a tuple or object has. */
int32_t flinch_field_parts(const field *whole, field parts[MAX_FIELDS]);
/* The names end with NULL. */
void flinch_field_choices(const field *chosen, const char *names[MAX_FIELDS]);
any_item flinch_field_blank(const field *list);

#endif
