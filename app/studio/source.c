#include "studio/source.h"

#include "base/error.h"
#include "flinch/profile_file.h"
#include "record/scene_view.h"
#include "scene/inputs.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#define PROFILE_ENDING ".profile.json"

file_stamp file_stamp_of(const char *path) {
    struct stat about;
    if (!path || stat(path, &about) != 0)
        return (file_stamp){0};
    return (file_stamp){(int64_t)about.st_ino, about.st_size, about.st_mtim.tv_sec, about.st_mtim.tv_nsec};
}

bool file_stamps_equal(file_stamp a, file_stamp b) {
    return a.inode == b.inode && a.size == b.size && a.seconds == b.seconds && a.nanoseconds == b.nanoseconds;
}

static bool ends_with(const char *path, const char *ending) {
    size_t length = strlen(path), tail = strlen(ending);
    return length >= tail && strcasecmp(path + length - tail, ending) == 0;
}

static bool skip_byte_order_mark(FILE *stream) {
    char start[3];
    return (fread(start, 1, 3, stream) == 3 && memcmp(start, "\xef\xbb\xbf", 3) == 0) ||
           fseek(stream, 0, SEEK_SET) == 0;
}

bool file_is_profile(const char *path) {
    struct stat about;
    bool readable = ends_with(path, ".json") && stat(path, &about) == 0 && S_ISREG(about.st_mode) &&
                    about.st_size <= SCENE_MAX_BYTES;
    FILE *stream = readable ? fopen(path, "rb") : NULL;
    json_t *parsed = stream && skip_byte_order_mark(stream) ? json_loadf(stream, 0, NULL) : NULL;
    bool profile = parsed ? !json_object_get(parsed, "characters") : ends_with(path, PROFILE_ENDING);
    json_decref(parsed);
    if (stream)
        (void)fclose(stream);
    return profile;
}

static uint64_t mix_file(uint64_t hash, const char *path) {
    file_stamp stamp = file_stamp_of(path);
    const int64_t parts[] = {stamp.inode, stamp.size, stamp.seconds, stamp.nanoseconds};
    for (int i = 0; i < 4; i++)
        hash = (hash ^ (uint64_t)parts[i]) * 0x100000001b3u;
    return hash;
}

uint64_t source_fingerprint(const source *self) {
    uint64_t hash = mix_file(0xcbf29ce484222325u, self->def.path);
    for (int32_t i = 0; i < self->shown.character_count; i++) {
        const scene_character *character = &self->shown.characters[i];
        hash = mix_file(hash, character->model_path);
        for (int32_t clip = 0; clip < character->clip_path_count; clip++)
            hash = mix_file(hash, character->clip_paths[clip]);
    }
    return hash;
}

static flinch_status make_bare_rig(source *self, const flinch_model *model, flinch_error *error) {
    const flinch_profile empty = flinch_default_profile();
    flinch_rig_def def = flinch_default_rig_def(model);
    def.profile = &empty; /* in place of a cooked model's own */
    flinch_status status = flinch_rig_create(&def, &self->bare, error);
    return status == FLINCH_OK ? status : FAIL(error, status, "%s: %s", self->name, error->message);
}

static void name_profile(source *self, const char *named) {
    const char *path = self->def.path ? self->def.path : "mannequin", *dot = strrchr(path, '.');
    size_t stem = dot && !strchr(dot, '/') ? (size_t)(dot - path) : strlen(path);
    if (named)
        (void)snprintf(self->profile_path, SOURCE_PATH_SIZE, "%s", named);
    else
        (void)snprintf(self->profile_path, SOURCE_PATH_SIZE, "%.*s" PROFILE_ENDING, (int)stem, path);
}

static flinch_status open_scene(source *self, const char *character, flinch_error *error) {
    if (self->def.clip_path_count > 0)
        return FAIL(error, FLINCH_BAD_ARGUMENT, "%s: a scene names its own clip files", self->name);
    TRY(scene_load(self->name, &self->loaded, error));
    self->shown = *self->loaded;
    if (self->shown.character_count > SOURCE_MAX_CHARACTERS)
        return FAIL(error, FLINCH_OVER_LIMIT, "%s: it has %d characters, and the studio's limit is %d",
                    self->name, self->shown.character_count, SOURCE_MAX_CHARACTERS);
    TRY(scene_find_character(&self->shown, character, &self->subject, error));
    name_profile(self, self->shown.characters[self->subject].profile_path);
    self->def.character = character ? self->shown.characters[self->subject].name : NULL;
    return make_bare_rig(self, self->shown.characters[self->subject].model, error);
}

static flinch_status load_model(source *self, const char *profile_path, flinch_error *error) {
    flinch_profile *profile = NULL;
    if (self->def.clip_path_count > 0 && file_stamp_of(profile_path).inode)
        TRY(inputs_load_profile(profile_path, &profile, error));
    flinch_status status = model_file_load(self->def.path, self->def.clip_paths, self->def.clip_path_count,
                                           profile, &self->file, error);
    flinch_profile_destroy(profile);
    return status;
}

static flinch_status open_model(source *self, const char *profile_path, flinch_error *error) {
    scene_character *lone = &self->lone;
    *lone = scene_default_character("hero");
    lone->model_path = self->def.path;
    lone->clip_paths = self->def.clip_paths;
    lone->clip_path_count = self->def.clip_path_count;
    name_profile(self, NULL);
    TRY(load_model(self, profile_path ? profile_path : self->profile_path, error));
    TRY(make_bare_rig(self, self->file.model, error));
    lone->model = self->file.model;
    lone->rig = self->bare;
    lone->scale = likely_scale(self->bare);
    self->shown = scene_default();
    self->shown.characters = lone;
    self->shown.character_count = 1;
    return FLINCH_OK;
}

static flinch_status fill(source *self, const source_def *def, const char *profile_path,
                          flinch_error *error) {
    if (def->path && strlen(def->path) >= SOURCE_PATH_SIZE - sizeof PROFILE_ENDING)
        return FAIL(error, FLINCH_OVER_LIMIT, "%.200s...: the path is too long", def->path);
    const char **clips = ARENA_NEW(&self->memory, const char *, def->clip_path_count);
    for (int32_t i = 0; clips && i < def->clip_path_count; i++)
        clips[i] = arena_string(&self->memory, def->clip_paths[i]);
    self->def = (source_def){arena_string(&self->memory, def->path), NULL, clips, def->clip_path_count};
    if (self->memory.failed)
        return FAIL(error, FLINCH_OUT_OF_MEMORY, "out of memory");
    self->name = self->def.path ? self->def.path : "the mannequin";
    return ends_with(self->name, ".json") ? open_scene(self, def->character, error)
                                          : open_model(self, profile_path, error);
}

flinch_status source_open(const source_def *def, const char *profile_path, source **made,
                          flinch_error *error) {
    source *self = calloc(1, sizeof *self);
    if (!self)
        return FAIL(error, FLINCH_OUT_OF_MEMORY, "out of memory");
    flinch_status status = fill(self, def, profile_path, error);
    if (status == FLINCH_OK)
        *made = self;
    else
        source_destroy(self);
    return status;
}

void source_destroy(source *self) {
    if (!self)
        return;
    assert_ok(flinch_rig_destroy(self->bare));
    scene_destroy(self->loaded);
    model_file_free(self->file);
    arena_free(self->memory);
    free(self);
}
