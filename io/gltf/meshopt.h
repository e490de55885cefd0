/* What KHR_meshopt_compression adds to EXT_meshopt_compression. Distributions' meshoptimizer predates it. */
#ifndef FLINCH_IO_GLTF_MESHOPT_H
#define FLINCH_IO_GLTF_MESHOPT_H

#include "model/loader.h"

#define MESHOPT_ATTRIBUTES_1 0xa1

/* Version 1 of the attribute codec. `stride` is a multiple of 4, up to 256. False if the stream is damaged.
 */
bool flinch_meshopt_decode_attributes(uint8_t *data, size_t count, size_t stride, bytes packed);
/* From YCoCg to RGBA, in place. `stride` is 4 or 8. */
void flinch_meshopt_unfilter_colors(uint8_t *data, size_t count, size_t stride);

#endif
