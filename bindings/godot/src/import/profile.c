/* A profile from a JSON resource, under the inspector's tuning. */
#include "flinch/dent.h"
#include "flinch/profile_file.h"
#include "import/import.h"
#include "import/tuning.h"

#include <ctype.h>
#include <string.h>

const char *profile_text_of(gd_object json) {
    return json ? JSON_stringify(json, JSON_get_data(json), "", false, true) : NULL;
}

/* Every key and string. */
static void gather_words(gd_container *words, gd_variant value) {
    gd_type type = gd_type_of(value);
    if (type == GD(STRING))
        Array_push_back(words, value);
    else if (type == GD(DICTIONARY)) {
        gather_words(words, gd_wrap(GD(ARRAY), Dictionary_keys(gd_unwrap(type, value))));
        gather_words(words, gd_wrap(GD(ARRAY), Dictionary_values(gd_unwrap(type, value))));
    } else if (type == GD(ARRAY)) {
        gd_container *items = gd_unwrap(type, value);
        for (int32_t i = 0; i < gd_count(items); i++)
            gather_words(words, gd_item(items, i));
    }
}

static bool is_loop_hint(const char *ending) {
    char lower[8] = "";
    for (size_t i = 0; i < sizeof lower - 1 && ending[i]; i++)
        lower[i] = (char)tolower((unsigned char)ending[i]);
    return (*lower == '_' || *lower == '-') &&
           (strcmp(lower + 1, "loop") == 0 || strcmp(lower + 1, "cycle") == 0);
}

static bool is_imported_as(const char *word, const char *name) {
    for (; *name; name++, word++)
        if (*word != *name && !(*name == '_' && *word && strchr(".:@/\"%,[", *word)))
            return false;
    return !*word || is_loop_hint(word);
}

const char *profile_spelling(const import_job *job, const char *name) {
    const char *found = name;
    for (int32_t i = 0; i < job->profile_word_count; i++) {
        if (strcmp(job->profile_words[i], name) == 0)
            return name;
        if (*name && is_imported_as(job->profile_words[i], name))
            found = job->profile_words[i];
    }
    return found;
}

static flinch_status load(import_job *job, gd_object json) {
    const char *text = profile_text_of(json), *path = Resource_get_path(json);
    flinch_file file = {.path = *path ? path : NULL, .bytes = text, .size = strlen(text)};
    TRY(flinch_profile_load(&file, NULL, &job->loaded, job->error));
    job->profile = *job->loaded;
    gd_container *words = gd_new(GD(ARRAY));
    gather_words(words, JSON_get_data(json));
    job->profile_words = GD_SCRATCH(const char *, gd_count(words));
    for (int32_t i = 0; i < gd_count(words); i++)
        job->profile_words[job->profile_word_count++] = gd_as_text(gd_item(words, i));
    return FLINCH_OK;
}

void profile_drop_rigid_parts(import_job *job) {
    if (!job->has_rigid_parts)
        return;
    flinch_region_def *regions = GD_SCRATCH(flinch_region_def, job->profile.region_count);
    for (int32_t r = 0; r < job->profile.region_count; r++) {
        const flinch_region_def *given = &job->profile.regions[r];
        const char **joints = GD_SCRATCH(const char *, given->joint_count);
        int32_t count = 0;
        flinch_role role;
        for (int32_t j = 0; j < given->joint_count; j++)
            if (flinch_skeleton_find(job->asset->skeleton, given->joints[j]) != FLINCH_NONE ||
                flinch_role_find(given->joints[j], &role))
                joints[count++] = given->joints[j];
        regions[r] = *given; /* one with no joint that is known is refused by name */
        if (count) {
            regions[r].joints = joints;
            regions[r].joint_count = count;
        }
    }
    job->profile.regions = regions;
}

#define OVERRIDE(name, type, value, ...)                                                                     \
    if ((float)given->name != (float)(value))                                                                \
        job->profile.tuning.name = given->name;

flinch_status import_profile(import_job *job) {
    job->profile = flinch_default_profile();
    const flinch_tuning *given = &job->source->tuning;
    if (job->source->profile)
        TRY(load(job, job->source->profile));
    TUNING_VALUES(OVERRIDE)
    return FLINCH_OK;
}
