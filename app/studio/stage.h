/* The places where a character can be tried. */
#ifndef FLINCH_APP_STUDIO_STAGE_H
#define FLINCH_APP_STUDIO_STAGE_H

#include "studio/source.h"

#ifdef __cplusplus
extern "C" {
#endif

#define STAGE_MAX_BOXES 12

typedef enum stage_kind {
    STAGE_FLAT,
    STAGE_STAIRS,
    STAGE_SLOPE,
    STAGE_WALL,
    STAGE_CEILING,
    STAGE_CROWD,
    STAGE_SCENE, /* the open scene's own cast, obstacles and actions */
    STAGE_COUNT
} stage_kind;

/* `shown` points into it: do not copy it. A character that is tuned has a NULL rig. */
typedef struct stage {
    stage_kind kind;
    scene shown;
    int32_t subject;
    scene_character characters[SOURCE_MAX_CHARACTERS];
    scene_obstacle boxes[STAGE_MAX_BOXES];
} stage;

/* How a stage is best seen. A click pushes away from the camera, so it must see where that leads. */
typedef struct stage_view {
    float yaw, pitch; /* in degrees, from the character's front */
    float room;       /* how much wider than the character alone needs */
} stage_view;

stage_view stage_view_of(stage_kind kind);
const char *stage_name(stage_kind kind);
/* Sized to the source's subject, with whatever it may fall on behind it. */
void stage_set(stage *self, const source *from, stage_kind kind);

#ifdef __cplusplus
}
#endif
#endif
