/* A Flinch world for each World3D that has characters, and its frame inside Godot's.
 *
 * Godot runs its physics ticks, then scripts and animation, and then each skeleton's modifiers. A Flinch
 * frame begins with each tick, or with the scripts where there is none, and the last stays open until each
 * character has been posed in its own modifier. So the game's pose is shown in the frame in which it was
 * made. */
#ifndef FLINCH_GODOT_STAGE_H
#define FLINCH_GODOT_STAGE_H

#include "flinch/world.h"
#include "node/lines.h"
#include "physics/back_end.h"

#define STAGE_MAX_CHARACTERS 4096

struct modifier;

typedef enum stage_phase {
    STAGE_BETWEEN_FRAMES,
    STAGE_OPEN,
    STAGE_TICKING,
    STAGE_SHOWING,
    STAGE_CLOSING /* showing, with the frame's end already asked for */
} stage_phase;

typedef struct stage {
    uint64_t world_3d;
    flinch_world *world;
    flinch_physics physics; /* all zeros in the editor, or where there is a `problem` */
    flinch_error problem;
    stage_phase phase;
    double lag;  /* of physics, behind Flinch's clock */
    double tick; /* the last one's length */
    /* A place is NULL from when its node leaves until the frame ends, since a signal may free any node. */
    struct modifier **members;
    int32_t member_count;
    struct modifier *characters[STAGE_MAX_CHARACTERS]; /* by their ids' index */
    line_drawing lines;
    struct stage *next;
} stage;

void stage_join(struct modifier *member);
void stage_leave(struct modifier *member);
/* NULL if it has no characters. */
stage *stage_find(gd_object world_3d);
/* Brings every member's character up to date with its node. */
void stage_refresh(stage *self);
/* All zeros if the node is no member, or has none. */
flinch_character_id stage_character_of(const stage *self, gd_object node);
/* Whether characters may be posed now. If so, the frame ends once the skeletons that are waiting have been.
 */
bool stage_show(stage *self);
void stages_free(void);

/* For stage.c and frame.c. */
extern stage *stages;
void stage_hook_tree(gd_object tree);
/* Forgets the members that have left, and frees the stages that have none. */
void stages_tidy(void);
void stages_watch(gd_variant node);

#endif
