/* The player's three-hit combo: a montage whose sections are linked by presses of a button, and whose root
 * motion is warped so that each blow closes on its target. */
#ifndef SHOOTER_MELEE_HPP
#define SHOOTER_MELEE_HPP

#include "enemy.hpp"

#include <flinch/io.h>

class Melee {
public:
    /* What the model and the rig need for it. */
    static void add_clips(flinch_load_def &file);
    static void add_montage(flinch_rig_def &rig);

    /* Gives the player a body. */
    flinch_status spawn(flinch_world *home, const flinch_rig *rig);
    /* Starts the combo, at the nearest enemy ahead, or asks for its next blow. */
    void press(JPH::Vec3 aim, const std::vector<Enemy> &enemies);
    /* Before Flinch's frame. It moves the player by `walk`, or as the combo does. */
    void move(Arena &arena, JPH::CharacterVirtual &player, JPH::Vec3 walk, JPH::Vec3 aim, float seconds);
    /* After it, for the events of the player's body. */
    void on_event(const flinch_event &event, std::vector<Enemy> &enemies);
    /* From the eye to the camera, which goes behind the shoulder for a fight. */
    JPH::Vec3 camera_offset(JPH::Vec3 aim) const;
    bool in_view() const {
        return pulled_back > 0.4f;
    }

    static constexpr uint64_t user_data = UINT64_MAX; // no enemy's
    flinch_character_id id = {};
    int full_combos = 0;     // whose three blows all landed on their target
    float most_ground = 0.f; // that the player covered in one of those

private:
    flinch_character_info info() const;
    flinch_instance combo() const;
    float heading_along(JPH::Vec3 direction) const;
    void aim_at_target();
    void strike(int blow, std::vector<Enemy> &enemies);

    flinch_world *world = nullptr;
    flinch_playback playback = {};
    const Enemy *target = nullptr;
    JPH::Vec3 began_at = JPH::Vec3::sZero();
    int landed = 0;
    float pulled_back = 0;
};

#endif
