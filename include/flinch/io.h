/* Characters from files: glTF 2.0 (.glb, .gltf, .vrm) and binary or text FBX. Link flinch::io. */
#ifndef FLINCH_IO_H
#define FLINCH_IO_H

#include "flinch/model.h"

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

typedef struct flinch_load_def {
    flinch_file file;
    /** More files, whose clips follow the model's own. Their joints are matched to the model's by name. */
    const flinch_file *clip_files;
    int32_t clip_file_count;
    flinch_simd simd;
    /** A uri is only ever data or a local file. Unless this is NULL, that file must lie in this folder or
     * below it, once links are followed. */
    const char *folder;
    /** For the model and the loader's buffers. jansson and Assimp use their own while the call lasts. */
    flinch_allocator allocator;
    /** Unless NULL, told the path of each file that is opened, buffers and textures too: for a game that
     * watches its assets. The path lasts for the call. */
    void (*on_read)(void *user, const char *path);
    void *user;
    /** Moves the model and its clips, in metres, for one that was not made with its feet at the origin.
     * Unless this is zero, the skeleton gains a top joint, "offset". */
    flinch_vec3 offset;
    uint64_t reserved[4];
} flinch_load_def;

FLINCH_API flinch_load_def flinch_default_load_def(const char *path);

/** Loads a model. A file with no mesh gives a model with none. An error names the file and the cause. */
FLINCH_API flinch_status flinch_model_load(const flinch_load_def *def, flinch_model **model,
                                           flinch_error *error);
/** Frees a model from flinch_model_load, with its skeleton, mesh and clips. Destroy its rigs first. */
FLINCH_API void flinch_model_destroy(flinch_model *model);

#ifdef __cplusplus
}
#endif
#endif
