/* FBX is read by Assimp, which a damaged file can crash, hang or send through all of memory. So Assimp runs
 * in a process of its own, the importer, and only a draft comes back. This is what the two sides share. */
#ifndef FLINCH_IO_FBX_H
#define FLINCH_IO_FBX_H

#include "model/draft.h"

/* What the importer may use, for a file of `size` bytes. */
static inline uint64_t fbx_memory_allowance(uint64_t size) {
    return ((uint64_t)256 << 20) + 256 * size;
}
static inline uint32_t fbx_processor_seconds(uint64_t size) {
    return 3 + (uint32_t)(3 * size >> 20);
}
/* For an importer that is stuck and uses no processor. Generous, since the machine may be busy. */
static inline uint32_t fbx_clock_seconds(uint64_t size) {
    return 20 * fbx_processor_seconds(size);
}

typedef struct fbx_material {
    float color[3];
    const char *texture; /* its path as the file has it, or "" */
    bytes embedded;
} fbx_material;

/* A draft whose nodes are not yet ordered, and whose parts' `image` is an index into `materials`. */
typedef struct fbx_import {
    draft *file;
    int32_t material_count;
    fbx_material *materials;
} fbx_import;

/* One end of the socket between the two. */
typedef struct fbx_channel {
    loader *load;
    int socket;
    bool sending;
    bool broken; /* the other end went away, or sent what cannot be */
} fbx_channel;

/* Each sends its arguments, or fills them in from scratch memory. What is received is checked. */
bool flinch_fbx_transfer_request(fbx_channel *channel, bytes *content, bool *clips_only);
/* An `error` takes the place of the import. */
bool flinch_fbx_transfer_reply(fbx_channel *channel, flinch_error *error, fbx_import *import);

/* Checks the file's structure and the sizes that it declares, without unpacking anything. */
bool flinch_fbx_check_outline(loader *load, bytes content);
bool flinch_fbx_run_importer(loader *load, bytes content, bool clips_only, fbx_import *import);

#endif
