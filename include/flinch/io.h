/* Characters from files: glTF 2.0 (.glb, .gltf, .vrm), binary or text FBX, and cooked files; clips from the
 * first two and from BVH. Link flinch::io. */
#ifndef FLINCH_IO_H
#define FLINCH_IO_H

#include "flinch/model.h"
#include "flinch/scenery.h"

#ifdef __cplusplus
extern "C" {
#endif

/** The most bytes that one load reads, over all its files. */
#define FLINCH_MAX_LOAD_BYTES (1 << 30)
/** The most nodes in a file, joints or not. */
#define FLINCH_MAX_FILE_NODES (1 << 18)
/** The most clips in a model, over all its files. */
#define FLINCH_MAX_MODEL_CLIPS 16384
/** The most morph targets in a file. */
#define FLINCH_MAX_FILE_MORPHS 65536
/** The most joint weights on a vertex. */
#define FLINCH_MAX_FILE_WEIGHTS 64
/** Compressed, shared or implied data may unpack to this many times the bytes read, plus 64 MiB. */
#define FLINCH_MAX_FILE_GROWTH 64

/** A file on disk, or one already in memory. Its format is told from its content, not from its name. */
typedef struct flinch_file {
    /** Read if `bytes` is NULL. It names the file in errors, and a glTF's uris are relative to it. May be
     * NULL with `bytes`; uris are then relative to flinch_load_def::folder, and refused if there is none. */
    const char *path;
    const void *bytes;
    size_t size;
    uint64_t reserved[2];
} flinch_file;

struct flinch_profile;

typedef struct flinch_load_def {
    flinch_file file;
    /** More files, whose clips follow the model's own. Those made for another rig are retargeted. */
    const flinch_file *clip_files;
    int32_t clip_file_count;
    flinch_simd simd;
    /** Buffers and textures must lie in this folder or below it, once links are followed. NULL, the default,
     * is the folder of the file that names them; "/" allows any local file. */
    const char *folder;
    /** For the model and the loader's buffers. jansson and Draco use their own while the call lasts. */
    flinch_allocator allocator;
    /** Unless NULL, told the path of each file that is opened, buffers and textures too: for a game that
     * watches its assets. The path lasts for the call. */
    void (*on_read)(void *user, const char *path);
    void *user;
    /** Moves the model and its clips, in metres. If it is zero, a humanoid that lies down, or whose feet are
     * not at the origin, is stood there. A model that is moved gains a top joint, "offset". */
    flinch_vec3 offset;
    /** May be NULL. Its `roles` and `clip_files` correct how clips are retargeted. */
    const struct flinch_profile *profile;
    /** Takes the file's hierarchy, rest pose and placement as they are, and mends nothing. Default false. */
    bool as_saved;
    uint64_t reserved[2];
} flinch_load_def;

FLINCH_API flinch_load_def flinch_default_load_def(const char *path);

/** Loads a model. A file with no mesh gives a model with none. An error names the file and the cause. Any
 * thread may call it. Each FBX file is read by a child process, which has ended when this returns. */
FLINCH_API flinch_status flinch_model_load(const flinch_load_def *def, flinch_model **model,
                                           flinch_error *error);
/** Frees a model from flinch_model_load, with its skeleton, mesh and clips. Destroy its rigs first. */
FLINCH_API void flinch_model_destroy(flinch_model *model);

/** For a game's own importer: writes, for each joint of the mesh's skeleton, the one that it should hang from
 * for the skin to hold together. That is its own parent, except where a rig's limbs hang from controls, as
 * Rigify's do. A new parent may be a later joint. flinch_model_load mends this itself. It uses the mesh's
 * allocator. */
FLINCH_API flinch_status flinch_mesh_find_parents(const flinch_mesh *mesh, int32_t *parents,
                                                  flinch_error *error);

/** Loads the triangles of a file that are not skinned, where its nodes put them, as a mesh for a physics
 * engine's `add_shape`: in metres, with Y up. For a prop, change its kind to FLINCH_SHAPE_CONVEX. */
FLINCH_API flinch_status flinch_level_load(const flinch_load_def *def, flinch_shape_def **shape,
                                           flinch_error *error);
FLINCH_API void flinch_level_destroy(flinch_shape_def *shape);

#ifdef __cplusplus
}
#endif
#endif
