/* Making rigs, and sharing them. */
#include "flinch/profile_file.h"
#include "import/import.h"
#include "import/tuning.h"
#include "node/dents.h"
#include "node/montage.h"

#include <stdlib.h>
#include <string.h>

#define MOST_UNUSED 8

static rig_asset *assets; /* the newest first */

/* ---- The key: FNV-1a, over all that a rig is made from ---- */

static void mix(uint64_t *key, uint64_t value) {
    for (int i = 0; i < 8; i++)
        *key = (*key ^ (value >> 8 * i & 0xff)) * 0x100000001b3;
}

static void mix_text(uint64_t *key, const char *text) {
    do
        *key = (*key ^ (unsigned char)*text) * 0x100000001b3;
    while (*text++);
}

/* Rounding noise must not make a rig of its own. */
static void mix_number(uint64_t *key, double value) {
    mix(key, (uint64_t)llround(value * 1e5));
}

static void mix_matrix(uint64_t *key, mat3x4 matrix) {
    for (int i = 0; i < 12; i++)
        mix_number(key, matrix.m[i / 4][i % 4]);
}

static void mix_animations(uint64_t *key, const rig_source *source) {
    gd_container *names = animation_names_of(source->mixer);
    for (int32_t i = 0; i < gd_count(names); i++) {
        const char *name = gd_as_text(gd_item(names, i));
        mix_text(key, name);
        mix(key, gd_id(AnimationMixer_get_animation(source->mixer, name)));
    }
    for (int32_t i = 0; i < gd_count(source->montages); i++) {
        montage_settings montage = montage_read(gd_item(source->montages, i));
        mix(key, gd_id(montage.animation));
        mix_text(key, gd_format("%s/%s/%a %a %d%d%d%d", montage.name, montage.from_bone, montage.blend_in,
                                montage.blend_out, montage.additive, montage.hold_last_pose,
                                montage.root_motion, montage.root_turns));
    }
}

#define MIX_TUNING(name, ...) mix_number(&key, source->tuning.name);

static uint64_t key_of(const rig_source *source) {
    uint64_t key = 0xcbf29ce484222325;
    mix_matrix(&key, source->base);
    mix_number(&key, Skeleton3D_get_motion_scale(source->skeleton));
    for (int64_t b = 0; b < Skeleton3D_get_bone_count(source->skeleton); b++) {
        mix_text(&key, Skeleton3D_get_bone_name(source->skeleton, b));
        mix(&key, (uint64_t)Skeleton3D_get_bone_parent(source->skeleton, b));
        mix_matrix(&key, Skeleton3D_get_bone_rest(source->skeleton, b));
    }
    for (int32_t i = 0; i < source->mesh_count; i++) {
        mat3x4 on_bone = mat_identity();
        mix(&key, gd_id(MeshInstance3D_get_mesh(source->meshes[i])));
        mix(&key, gd_id(MeshInstance3D_get_skin(source->meshes[i])));
        mix(&key, (uint64_t)source_attachment(source->skeleton, source->meshes[i], &on_bone));
        mix_matrix(&key, on_bone);
    }
    mix_animations(&key, source);
    mix_text(&key, source->profile ? profile_text_of(source->profile) : "");
    TUNING_VALUES(MIX_TUNING)
    return key | 1; /* 0 is a retired rig's */
}

/* ---- Making ---- */

static flinch_status import_all(import_job *job) {
    TRY(import_profile(job));
    TRY(import_figure(job));
    profile_drop_rigid_parts(job);
    TRY(import_clips(job));
    import_montages(job);
    const rig_asset *asset = job->asset;
    flinch_model model = {.skeleton = asset->skeleton,
                          .mesh = asset->mesh,
                          .clips = (const flinch_clip *const *)asset->clips,
                          .clip_count = asset->clip_count};
    flinch_rig_def def = flinch_default_rig_def(&model);
    def.profile = &job->profile;
    return flinch_rig_create(&def, &job->asset->rig, job->error);
}

static void destroy(rig_asset *asset) {
    assert_ok(flinch_rig_destroy(asset->rig));
    for (int32_t c = 0; c < asset->clip_count; c++) {
        flinch_clip_destroy(asset->clips[c]);
        free(asset->animation_names[c]);
    }
    for (int32_t p = 0; p < asset->part_count; p++) {
        mesh_copies_free(asset->parts[p].spare_copies);
        free(asset->parts[p].surfaces);
    }
    flinch_mesh_destroy(asset->mesh);
    flinch_skeleton_destroy(asset->skeleton);
    void *memory[] = {asset->clips,         asset->animation_names, asset->parts,
                      asset->bone_of_joint, asset->joint_of_bone,   asset->imported_parents,
                      asset->dent_scratch,  asset->pose_scratch,    asset};
    for (int32_t i = 0; i < COUNT_OF(memory); i++)
        free(memory[i]);
}

static void drop_unused(int32_t spared) {
    for (rig_asset **link = &assets; *link;) {
        rig_asset *asset = *link;
        if (asset->users || spared-- > 0) {
            link = &asset->next;
            continue;
        }
        *link = asset->next;
        destroy(asset);
    }
}

flinch_status rig_asset_acquire(const rig_source *source, rig_asset **result, flinch_error *error) {
    uint64_t key = key_of(source);
    rig_asset *asset = assets;
    while (asset && asset->key != key)
        asset = asset->next;
    if (!asset) {
        asset = gd_allocate(1, sizeof *asset);
        *asset = (rig_asset){.base = source->base, .key = key, .next = assets};
        import_job job = {.source = source, .asset = asset, .error = error};
        flinch_status status = import_all(&job);
        flinch_profile_destroy(job.loaded);
        flinch_skeleton_destroy(job.imported);
        if (status != FLINCH_OK) {
            destroy(asset);
            return status;
        }
        assets = asset;
    }
    asset->users++;
    *result = asset;
    return FLINCH_OK;
}

void rig_assets_trim(void) {
    drop_unused(MOST_UNUSED);
}

void rig_assets_free(void) {
    drop_unused(0);
}

/* ---- Names ---- */

int32_t rig_asset_joint(const rig_asset *asset, gd_object skeleton, const char *bone_or_role) {
    int64_t bone = Skeleton3D_find_bone(skeleton, bone_or_role);
    return bone >= 0 && bone < asset->joint_count - 1 ? asset->joint_of_bone[bone]
                                                      : flinch_rig_find_joint(asset->rig, bone_or_role);
}

int32_t rig_asset_montage(const rig_asset *asset, const char *name) {
    int32_t montage = flinch_montage_find(flinch_rig_montages(asset->rig), name),
            clip = flinch_rig_find_clip(asset->rig, name);
    for (int32_t c = 0; c < asset->clip_count; c++)
        if (strcmp(asset->animation_names[c], name) == 0)
            clip = c;
    return montage != FLINCH_NONE || clip == FLINCH_NONE ? montage : FLINCH_FIRST_CLIP_MONTAGE + clip;
}

const char *rig_asset_montage_name(const rig_asset *asset, int32_t montage) {
    int32_t clip = montage - FLINCH_FIRST_CLIP_MONTAGE;
    const flinch_montage_def *def = flinch_montage_data(flinch_rig_montages(asset->rig), montage);
    return clip >= 0 && clip < asset->clip_count ? asset->animation_names[clip] : def ? def->name : "";
}
