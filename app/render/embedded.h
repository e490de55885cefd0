/* Files that are built into the program. Each ends with a zero byte. */
#ifndef FLINCH_APP_EMBEDDED_H
#define FLINCH_APP_EMBEDDED_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

extern const unsigned char embedded_font[];
extern const size_t embedded_font_size;

extern const unsigned char embedded_common[], embedded_character[], embedded_scenery[], embedded_blur[],
    embedded_flinch_dent[];

#ifdef __cplusplus
}
#endif
#endif
