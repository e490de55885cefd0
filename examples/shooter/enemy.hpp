/* An enemy: the game's controller and pose, with a Flinch character over them. */
#ifndef SHOOTER_ENEMY_HPP
#define SHOOTER_ENEMY_HPP

#include "arena.hpp"
#include "bridge.hpp"

class Enemy {
public:
    /* `number`, from 0, comes back as the user data of events and casts. */
    flinch_status spawn(flinch_world *home, Arena &place, const flinch_rig *rig, uint32_t number,
                        JPH::Vec3 at);
    /* Before Flinch's frame. */
    void walk(JPH::Vec3 goal, float seconds);
    /* After it. */
    void on_event(const flinch_event &event);
    void take_shot(const flinch_cast_result &where, JPH::Vec3 direction, bool heavy);
    /* Kills it, and hangs it from a point above that place. */
    void hook(const flinch_cast_result &where);
    /* Where its club is, while it lives. */
    JPH::Mat44 club() const;
    flinch_character_info info() const;

    static constexpr int full_health = 10;
    static constexpr JPH::Float3 club_half_size = {0.025f, 0.025f, 0.3f};
    flinch_character_id id = {};
    int health = 0, deaths = 0;

private:
    void respawn();
    void hurt(int damage);

    flinch_world *world = nullptr;
    Arena *arena = nullptr;
    JPH::Ref<JPH::CharacterVirtual> capsule;
    JPH::Vec3 start = JPH::Vec3::sZero();
    float phase = 0, speed = 0, dead_seconds = 0;
};

#endif
