/* A scene: characters, obstacles and timed actions. Read one from a file, or fill one in. */
#ifndef FLINCH_APP_SCENE_H
#define FLINCH_APP_SCENE_H

#include "flinch/hit.h"
#include "flinch/ragdoll.h"

#ifdef __cplusplus
extern "C" {
#endif

#define SCENE_VERSION 1
#define SCENE_MAX_BYTES (64 << 20)
#define SCENE_MAX_SECONDS 604800.0
#define SCENE_MAX_FRAMES 1e8
#define SCENE_MAX_CHARACTERS 10000
#define SCENE_MAX_OBSTACLES 10000
#define SCENE_MAX_HULL_POINTS 64
#define SCENE_MAX_HEIGHT_ROWS 1024
#define SCENE_MAX_ACTIONS 1000000
#define SCENE_MAX_CLIP_FILES 1024
#define SCENE_MAX_TIME_SCALE 16

/* As a character's clip: the rig's idle. */
#define SCENE_IDLE (-2)

typedef enum scene_verb {
    SCENE_PLAY,
    SCENE_STOP,
    SCENE_PAUSE,
    SCENE_RESUME,
    SCENE_RATE,
    SCENE_JUMP,
    SCENE_LINK,
    SCENE_DENT,
    SCENE_HIT,
    SCENE_PUSH,
    SCENE_BLAST,
    SCENE_RAGDOLL,
    SCENE_RECOVER,
    SCENE_PULL,
    SCENE_GRAB,
    SCENE_LET_GO,
    SCENE_THROW,
    SCENE_HIDE,
    SCENE_GET_UP,
    SCENE_KILL,
    SCENE_RESET,
    SCENE_MOVE,
    SCENE_CLIP,
    SCENE_WARP,
    SCENE_REACH,
    SCENE_TIME_SCALE,
    SCENE_PROBE,
    SCENE_VERB_COUNT
} scene_verb;

typedef struct scene_ball {
    flinch_dvec3 position;
    flinch_vec3 velocity;
    float mass, radius;
} scene_ball;

/* Start from scene_default_action. Things are named, not indexed: the indices in the defs are ignored. */
typedef struct scene_action {
    double at;
    scene_verb verb;
    int32_t character;
    const char *montage; /* the montage commands, hit, kill */
    /* The joint that it names; for ragdoll and recover, the one that the bodies are below. */
    const char *joint;
    bool alone; /* ragdoll and recover: only the body that carries `joint` */
    union {
        struct {
            const char *section, *next;
            const char *clip; /* in place of a montage */
            const char *slot;
            double rate, blend, blend_out, position;
            int32_t loops;
            bool stop_group, mirror;
        } montage;
        struct {
            const char *region;
            flinch_dvec3 point;
            flinch_dent_signal signal; /* its normal is in world space */
        } dent;
        flinch_hit_def hit;
        flinch_push_def push;
        flinch_blast_def blast;
        flinch_ragdoll_def ragdoll; /* recover too; of `bodies`, only include_self counts */
        struct {
            flinch_kill_def def;
            const char *drops[FLINCH_MAX_DROPS]; /* joints; NULL after the last */
        } kill;
        flinch_grab_def grab;
        scene_ball ball;
        bool hidden;
        flinch_dvec3 pull;
        struct {
            flinch_vec3 velocity; /* NaN keeps it */
            float heading;        /* degrees; NaN keeps it */
        } move;
        struct {
            const char *name; /* NULL is the rest pose */
            const char *second;
            float rate, blend, weight;
            bool mirror;
        } clip;
        struct {
            const char *name;
            flinch_dvec3 position; /* NaN clears it */
            float heading;         /* degrees; NaN faces the way there */
        } warp;
        struct {
            flinch_dvec3 point; /* NaN lets the limb go */
            float blend;
        } reach;
        float time_scale;
        bool vertices; /* probe */
    } as;
} scene_action;

/* Start from scene_default_character. */
typedef struct scene_character {
    const char *name;
    const flinch_model *model;
    const flinch_rig *rig;
    flinch_dvec3 position;
    flinch_vec3 scale;
    float heading; /* degrees */
    int32_t clip;  /* among the rig's; FLINCH_NONE is the rest pose; default SCENE_IDLE */
    bool plant_feet;

    /* Where the model and the rig came from. Paths are absolute, or from the working directory. */
    const char *model_path; /* NULL: the mannequin */
    const char *const *clip_paths;
    int32_t clip_path_count;
    const char *profile_path;      /* if NULL, scene_write puts `profile` into the scene */
    const flinch_profile *profile; /* may be NULL */
} scene_character;

/* Start from scene_default_obstacle, which is a box. */
typedef struct scene_obstacle {
    flinch_dvec3 center; /* the shape's origin */
    flinch_quat rotation;
    flinch_vec3 velocity, spin;
    float mass;
    flinch_shape_def shape;
    /* Where the shape came from. */
    const char *mesh_path;
    bool convex;
    float cell;
} scene_obstacle;

/* A view that owns nothing. Start from scene_default. */
typedef struct scene {
    double duration, step;
    bool ground;
    double floor_limit;
    const scene_obstacle *obstacles;
    const scene_character *characters;
    const scene_action *actions; /* in time order */
    int32_t obstacle_count, character_count, action_count;
} scene;

scene scene_default(void);
scene_obstacle scene_default_obstacle(void);
bool scene_obstacle_moves(const scene_obstacle *obstacle);
scene_character scene_default_character(const char *name);
scene_action scene_default_action(scene_verb verb, double at);
/* "play", "get_up" and so on. */
const char *scene_verb_name(scene_verb verb);

/* The number of frames, and the time at which frame 1 to that number ends. The last ends at the duration. */
int64_t scene_frame_count(const scene *played);
double scene_frame_time(const scene *played, int64_t frame);

/* A NULL name is the first character. A failure says which name is nearest. */
flinch_status scene_find_character(const scene *played, const char *name, int32_t *character,
                                   flinch_error *error);

/* Reads a scene, with its models and rigs. Characters of one model and profile share them. */
flinch_status scene_load(const char *path, scene **loaded, flinch_error *error);
/* The same for text in memory; `path` names it in errors, and its paths are relative to it. */
flinch_status scene_parse(const char *text, size_t size, const char *path, scene **loaded,
                          flinch_error *error);
/* Only for a scene from those two. Destroy its runners first. */
void scene_destroy(scene *loaded);

/* The JSON Schema of what scene_load reads, for free(); NULL if memory ran out. */
char *scene_schema(void);

/* Writes the whole file or nothing, with paths made relative to it. */
flinch_status scene_write(const scene *written, const char *path, flinch_error *error);

#ifdef __cplusplus
}
#endif
#endif
