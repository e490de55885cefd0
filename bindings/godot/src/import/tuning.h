/* The fields of flinch_tuning that the inspector has: name, type, default, range, and the group that starts
 * there. */
#ifndef FLINCH_GODOT_TUNING_H
#define FLINCH_GODOT_TUNING_H

// clang-format off
#define TUNING_VALUES(X) \
    X(mass, FLOAT, 0, "0,500,0.1,or_greater,suffix:kg", "Tiers") \
    X(stagger_speed, FLOAT, 0.6, "0.01,5,0.01,or_greater,suffix:m/s", NULL) \
    X(knock_down_speed, FLOAT, 2, "0.01,10,0.01,or_greater,suffix:m/s", NULL) \
    X(wear_off, FLOAT, 0.5, "0,5,0.01,or_greater,suffix:s", NULL) \
    X(poise, FLOAT, 1.25, "0,5,0.01,suffix:x", NULL) \
    X(flinch_strength, FLOAT, 1, "0,3,0.01,suffix:x", "Flinch and Stagger") \
    X(stagger_travel, FLOAT, 1, "0.25,2,0.01,suffix:x", NULL) \
    X(step_time, FLOAT, 1, "0.7,1.5,0.01,suffix:x", NULL) \
    X(arm_swing, FLOAT, 1, "0,2,0.01,suffix:x", NULL) \
    X(wound_hold, FLOAT, 0.6, "0,5,0.01,suffix:s", NULL) \
    X(busy_hand_l, BOOL, false, NULL, NULL) \
    X(busy_hand_r, BOOL, false, NULL, NULL) \
    X(fight_range, FLOAT, 0.35, "0,1,0.01", "Fall and Get-up") \
    X(fall_tension, FLOAT, 1, "0,2,0.01,suffix:x", NULL) \
    X(auto_get_up, BOOL, true, NULL, NULL) \
    X(settle_timeout, FLOAT, 4, "0.1,20,0.1,suffix:s", NULL) \
    X(get_up_fade, FLOAT, 0.6, "0.05,2,0.01,suffix:s", NULL)
// clang-format on

#endif
