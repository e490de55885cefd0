/* Who depends on a rig. Worlds on different threads may share one, and any thread may destroy it. */
#ifndef FLINCH_RIGGING_USERS_H
#define FLINCH_RIGGING_USERS_H

#include "rigging/rig.h"

#ifdef _MSC_VER
typedef volatile long shared_long;
#else
#include <stdatomic.h>
typedef atomic_long shared_long;
#endif

/* Tells its owner, who keeps it in place, whether a rig still exists. All zeros watches none. */
typedef struct rig_watch {
    shared_long state;
    const flinch_rig *rig;
    struct rig_watch *next; /* of that rig's */
} rig_watch;

/* Apart from the rig, which its users see as const. */
struct rig_users {
    shared_long characters;
    shared_long locked; /* guards `watches` */
    rig_watch *watches;
};

/* Counts the characters that use the rig, by +1 or -1. Returns how many there were. */
long flinch_rig_count_user(const flinch_rig *rig, int32_t change);

void flinch_rig_watch_begin(rig_watch *watch, const flinch_rig *rig);
/* NULL once the rig has been destroyed. */
const flinch_rig *flinch_rig_watched(rig_watch *watch);
void flinch_rig_watch_end(rig_watch *watch);
/* Before the rig is freed. */
void flinch_rig_end_watches(const flinch_rig *rig);

#endif
