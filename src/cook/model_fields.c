/* The cooked form of a model: its skeleton, looks and morphs, and what leads to the rest. */
#include "asset/clip.h"
#include "asset/mesh.h"
#include "cook/table.h"
#include "rigging/rig.h"

#define MOST_CLIPS 65536

#define OWNER flinch_skeleton_def
static const cook_field skeleton_fields[] = {
    COUNT(joint_count, ALL_JOINTS, 1, FLINCH_MAX_JOINTS),
    LIST_FOR(names, ALL_JOINTS, TEXT),
    LIST_FOR(parents, ALL_JOINTS, INDEX_OR_NONE(ALL_JOINTS)),
    LIST_FOR(rest, ALL_JOINTS, FINITE),
    ONE(up, ENUM(FLINCH_UP_Z)),
    ONE(units_per_meter, POSITIVE),
    UNSTORED(simd),
    UNSTORED(allocator),
    UNSTORED(reserved),
};
TABLE(skeleton, NULL);
#undef OWNER

/* It is made again from its def, which takes microseconds. */
static void transfer_joints(coder *self, const flinch_skeleton **skeleton) {
    flinch_skeleton_def def =
        self->reading ? flinch_default_skeleton_def() : *flinch_skeleton_data(*skeleton);
    flinch_cook_struct(self, &TABLE_OF(skeleton), &def);
    if (!self->reading || !is_sound(self))
        return;
    def.simd = self->simd;
    def.allocator = self->memory->allocator;
    flinch_skeleton *made = NULL;
    flinch_cook_accept(self, flinch_skeleton_create(&def, &made, &self->error));
    *skeleton = made;
}

static void transfer_skeleton(coder *self, void *owner) {
    transfer_joints(self, &((flinch_model *)owner)->skeleton);
}

static void transfer_saved_skeleton(coder *self, void *owner) {
    flinch_model *model = owner;
    uint8_t follows = model->saved_skeleton != NULL;
    flinch_cook_bytes(self, &follows, 1);
    if (flinch_cook_require(self, follows <= 1, "saved skeleton") && follows)
        transfer_joints(self, &model->saved_skeleton);
}

static void transfer_model_clips(coder *self, void *owner) {
    flinch_model *model = owner;
    if (self->reading) {
        const flinch_clip **list = flinch_cook_new(self, (size_t)model->clip_count, sizeof(flinch_clip *));
        model->clips = list;
    }
    for (int32_t i = 0; i < model->clip_count && is_sound(self); i++) {
        if (self->reading)
            ((const flinch_clip **)model->clips)[i] = flinch_cook_new(self, 1, sizeof(flinch_clip));
        flinch_cook_struct(self, &TABLE_OF(clip), (void *)model->clips[i]);
    }
}

static void finish_part(coder *self, void *owner) {
    const flinch_part *part = owner;
    flinch_cook_require(self,
                        part->index_count <= 3 * self->totals[ALL_TRIANGLES] - part->first_index,
                        "run of triangles in a part");
}

#define OWNER flinch_part
static const cook_field part_fields[] = {
    ONE(name, TEXT_OR_NULL),
    ONE(first_index, INTEGER(0, INT32_MAX)),
    ONE(index_count, INTEGER(0, INT32_MAX)),
    ONE(color, FINITE),
    ONE(texture, INDEX_OR_NONE(ALL_IMAGES)),
    UNSTORED(reserved),
};
TABLE(part, finish_part);
#undef OWNER

#define OWNER flinch_image
static const cook_field image_fields[] = {
    LIST_OF(bytes, size, BYTES),
    UNSTORED(reserved),
};
TABLE(image, NULL);
#undef OWNER

static uint64_t count_offsets(const void *owner) {
    return (uint64_t)((const flinch_offsets *)owner)->count;
}

#define OWNER flinch_offsets
static const cook_field offsets_fields[] = {
    LIST_OF(vertices, count, INDEX(ALL_VERTICES)),
    LIST_BY(values, count_offsets, FINITE),
};
TABLE(offsets, NULL);
#undef OWNER

#define OWNER flinch_morph
static const cook_field morph_fields[] = {
    ONE(name, TEXT_OR_NULL),
    ONE(weight, FINITE),
    ONE(positions, STRUCT(offsets)),
    ONE(normals, STRUCT(offsets)),
    UNSTORED(reserved),
};
TABLE(morph, NULL);
#undef OWNER

static uint64_t count_morph_values(const void *owner) {
    const flinch_morph_track *track = owner;
    return (uint64_t)track->key_count * (uint64_t)track->morph_count *
           (track->interpolation == FLINCH_INTERPOLATION_CUBIC ? 3 : 1);
}

static void finish_morph_track(coder *self, void *owner) {
    const flinch_morph_track *track = owner;
    flinch_cook_require(self,
                        track->key_count > 0 &&
                            track->morph_count <= self->model->morph_count - track->first_morph,
                        "morph track");
}

#define OWNER flinch_morph_track
static const cook_field morph_track_fields[] = {
    ONE(clip, INDEX(ALL_MODEL_CLIPS)),
    ONE(first_morph, INTEGER(0, INT32_MAX)),
    ONE(morph_count, INTEGER(1, INT32_MAX)),
    ONE(interpolation, ENUM(FLINCH_INTERPOLATION_CUBIC)),
    LIST_OF(times, key_count, FINITE),
    LIST_BY(values, count_morph_values, FINITE),
    UNSTORED(reserved),
};
TABLE(morph_track, finish_morph_track);
#undef OWNER

/* Only the file's name: a game ships no path of the machine that cooked it. */
static void transfer_source_path(coder *self, void *owner) {
    flinch_clip_source *source = owner;
    const char *name = source->path;
    for (const char *c = name; c && *c; c++)
        name = *c == '/' || *c == '\\' ? c + 1 : name;
    flinch_cook_text(self, self->reading ? &source->path : &name);
}

static void finish_clip_source(coder *self, void *owner) {
    const flinch_clip_source *source = owner;
    flinch_cook_require(
        self, source->clip_count <= self->model->clip_count - source->first_clip, "run of clips from a file");
}

#define OWNER flinch_clip_source
static const cook_field clip_source_fields[] = {
    CUSTOM(path, transfer_source_path, NULL),
    ONE(first_clip, INDEX(ALL_MODEL_CLIPS)),
    ONE(clip_count, INTEGER(1, INT32_MAX)),
    ONE(fit, ENUM(FLINCH_FIT_BY_ROLE)),
    ONE(scale, FINITE),
    LIST_FOR(joints, ALL_JOINTS, TEXT_OR_NULL),
    UNSTORED(reserved),
};
TABLE(clip_source, finish_clip_source);
#undef OWNER

#define OWNER flinch_spring_def
static const cook_field spring_def_fields[] = {
    ONE(joint, INDEX(ALL_JOINTS)),
    ONE(stiffness, FLOATS(0, 1e6)),
    ONE(drag, FLOATS(0, 1)),
    ONE(radius, FLOATS(0, 1e6)),
    ONE(gravity, FLOATS(-1e6, 1e6)),
    UNSTORED(reserved),
};
TABLE(spring_def, NULL);
#undef OWNER

#define OWNER flinch_model
static const cook_field model_fields[] = {
    /* First, since the last count of joints is the one that all else is checked against. */
    CUSTOM(saved_skeleton, transfer_saved_skeleton, &TABLE_OF(skeleton)),
    CUSTOM(skeleton, transfer_skeleton, &TABLE_OF(skeleton)),
    POINTER(mesh, STRUCT(mesh), OPTIONAL),
    COUNT(clip_count, ALL_MODEL_CLIPS, 0, MOST_CLIPS),
    CUSTOM(clips, transfer_model_clips, &TABLE_OF(clip)),
    COUNT(image_count, ALL_IMAGES, 0, INT32_MAX),
    LIST_FOR(images, ALL_IMAGES, STRUCT(image)),
    LIST_OF(parts, part_count, STRUCT(part)),
    LIST_OF(role_joints, role_count, INDEX_OR_NONE(ALL_JOINTS)),
    LIST_OF(morphs, morph_count, STRUCT(morph)),
    LIST_OF(morph_tracks, morph_track_count, STRUCT(morph_track)),
    LIST_OF(clip_sources, clip_source_count, STRUCT(clip_source)),
    LIST_OF(springs, spring_count, STRUCT(spring_def)),
    POINTER(profile, STRUCT(profile), OPTIONAL),
    POINTER(rig, STRUCT(rig)),
    UNSTORED(reserved),
};
TABLE(model, NULL);
#undef OWNER
