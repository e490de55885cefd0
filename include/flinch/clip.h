/* Animation clips: keys in, compact frames out. Sampling keeps no state, so any time costs the same. */
#ifndef FLINCH_CLIP_H
#define FLINCH_CLIP_H

#include "flinch/skeleton.h"

#ifdef __cplusplus
extern "C" {
#endif

/** The most keys in all of a clip's tracks together. */
#define FLINCH_MAX_CLIP_KEYS (1 << 26)
/** The longest clip: a week. */
#define FLINCH_MAX_CLIP_SECONDS 604800.0f

typedef struct flinch_clip flinch_clip;

typedef enum flinch_channel {
    FLINCH_CHANNEL_TRANSLATION = 0, /**< 3 floats a key */
    FLINCH_CHANNEL_ROTATION = 1,    /**< 4: x, y, z, w */
    FLINCH_CHANNEL_SCALE = 2        /**< 3 */
} flinch_channel;

typedef enum flinch_interpolation {
    FLINCH_INTERPOLATION_LINEAR = 0,
    FLINCH_INTERPOLATION_STEP = 1,
    FLINCH_INTERPOLATION_CUBIC = 2 /**< as in glTF: in-tangent, value and out-tangent for each key */
} flinch_interpolation;

/** One channel of one joint, relative to its parent. A channel with no track keeps its rest value. */
typedef struct flinch_track {
    int32_t joint;
    flinch_channel channel;
    flinch_interpolation interpolation;
    int32_t key_count;
    const float *times; /**< ascending; two keys at one time make a jump */
    const float *values;
    uint64_t reserved[1];
} flinch_track;

typedef struct flinch_clip_def {
    const flinch_skeleton *skeleton; /**< borrowed for the clip's lifetime */
    const char *name;
    const flinch_track *tracks;
    int32_t track_count;
    float duration; /**< negative (the default): the time of the last key */
    /** How far any joint may stray, as a fraction of the skeleton's size; default 0.0005. A clip that 16-bit
     * frames cannot hold so closely keeps its keys, and samples several times more slowly. */
    float tolerance;
    flinch_allocator allocator;
    uint64_t reserved[4];
} flinch_clip_def;

FLINCH_API flinch_clip_def flinch_default_clip_def(const flinch_skeleton *skeleton);
FLINCH_API flinch_status flinch_clip_create(const flinch_clip_def *def, flinch_clip **clip,
                                            flinch_error *error);
FLINCH_API void flinch_clip_destroy(flinch_clip *clip);

FLINCH_API const char *flinch_clip_name(const flinch_clip *clip);
FLINCH_API float flinch_clip_duration(const flinch_clip *clip);
FLINCH_API const flinch_skeleton *flinch_clip_skeleton(const flinch_clip *clip);

#ifdef __cplusplus
}
#endif
#endif
