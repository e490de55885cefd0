#include "rigging/users.h"

#include <assert.h>

#ifdef _MSC_VER
#include <intrin.h>
#endif

/* Whoever takes a watch out of WATCHING, its owner or the rig, takes it off the rig's list. */
enum {
    IDLE,
    WATCHING,
    LEAVING
};

static bool change(shared_long *value, long from, long to) {
#ifdef _MSC_VER
    return _InterlockedCompareExchange(value, to, from) == from;
#else
    return atomic_compare_exchange_strong(value, &from, to);
#endif
}

long flinch_rig_count_user(const flinch_rig *rig, int32_t by) {
#ifdef _MSC_VER
    return _InterlockedExchangeAdd(&rig->users->characters, by);
#else
    return atomic_fetch_add(&rig->users->characters, by);
#endif
}

/* It is held for a few steps of a list, when a world first meets a rig and when either is destroyed. */
static void lock(struct rig_users *users) {
    while (!change(&users->locked, 0, 1))
        continue;
}

static void unlock(struct rig_users *users) {
    (void)change(&users->locked, 1, 0);
}

void flinch_rig_watch_begin(rig_watch *watch, const flinch_rig *rig) {
    assert(!flinch_rig_watched(watch));
    lock(rig->users);
    watch->rig = rig;
    watch->next = rig->users->watches;
    rig->users->watches = watch;
    (void)change(&watch->state, IDLE, WATCHING);
    unlock(rig->users);
}

const flinch_rig *flinch_rig_watched(rig_watch *watch) {
    return change(&watch->state, WATCHING, WATCHING) ? watch->rig : NULL;
}

void flinch_rig_watch_end(rig_watch *watch) {
    if (!change(&watch->state, WATCHING, LEAVING))
        return;
    struct rig_users *users = watch->rig->users;
    lock(users);
    rig_watch **link = &users->watches;
    while (*link != watch)
        link = &(*link)->next;
    *link = watch->next;
    unlock(users);
    (void)change(&watch->state, LEAVING, IDLE);
}

/* It waits for one that is leaving, whose owner still needs the lock. */
void flinch_rig_end_watches(const flinch_rig *rig) {
    struct rig_users *users = rig->users;
    for (bool any = true; any;) {
        lock(users);
        rig_watch *first = users->watches, *next = first ? first->next : NULL;
        any = first != NULL;
        if (any && change(&first->state, WATCHING, IDLE))
            users->watches = next;
        unlock(users);
    }
}
