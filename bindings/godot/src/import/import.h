/* The steps that make a rig_asset. */
#ifndef FLINCH_GODOT_IMPORT_H
#define FLINCH_GODOT_IMPORT_H

#include "flinch/montage.h"
#include "import/rig_asset.h"

/* Its arrays are temporaries. */
typedef struct import_job {
    const rig_source *source;
    rig_asset *asset;
    flinch_error *error;
    bool has_rigid_parts;
    int32_t *bone_parents; /* as Flinch is to have them; -1 for none */
    /* Only where those are not Godot's: the skeleton as imported, which the animations were made for. */
    flinch_skeleton *imported;
    int32_t *imported_joint_of_bone;
    flinch_profile profile;
    flinch_profile *loaded;
    const char **profile_words; /* its keys and strings */
    int32_t profile_word_count;
} import_job;

/* ---- source.c ---- */
/* The bone that a mesh with no skin rides on, or -1; and from the mesh's space to that bone's. */
int32_t source_attachment(gd_object skeleton, gd_object mesh_instance, mat3x4 *on_bone);

/* ---- profile.c ---- */
/* NULL for no profile. */
const char *profile_text_of(gd_object json);
flinch_status import_profile(import_job *job);
/* To Flinch's own loader, and so to a profile's regions, each rigid part is a joint. Here it is skin of its
 * bone. */
void profile_drop_rigid_parts(import_job *job);
/* Godot renames some bones and animations as it imports them. This gives the profile's spelling, if it has
 * one. */
const char *profile_spelling(const import_job *job, const char *name);

/* ---- figure.c, mesh.c, clips.c and montages.c ---- */
/* The skeleton and the mesh, mended. */
flinch_status import_figure(import_job *job);
flinch_status import_mesh(import_job *job);
/* A clip for each of the mixer's animations, and then one for each of the source's montages. */
flinch_status import_clips(import_job *job);
/* Adds to the job's profile. */
void import_montages(import_job *job);

/* The mixer's, as an array. */
gd_container *animation_names_of(gd_object mixer);

#endif
