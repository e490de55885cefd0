/* The behaviours' figures, for a person of 75 kg and 1.8 m. Times go with a character's pace, and torques
 * with its mass times its height. */
#ifndef FLINCH_BEHAVIOUR_TUNING_H
#define FLINCH_BEHAVIOUR_TUNING_H

#define REFERENCE_MASS 75     /* kg */
#define REFERENCE_HEIGHT 1.8f /* m */

typedef struct spring_tuning {
    float frequency; /* rad/s */
    float damping_ratio;
} spring_tuning;

/* A flinch. */
#define RECOIL_TIME 1.5f      /* s, until nothing of it shows */
#define FAINTEST_RECOIL 0.04f /* m/s; a lighter blow shows as this one does */
#define HARDEST_RECOIL 0.85f  /* m/s; a harder one adds less and less */
#define FASTEST_RECOIL 40.0f  /* rad/s */
#define MUSCLE_INERTIA 0.2f   /* kg m^2; what a tense joint adds to the inertia of what it turns */
#define LIMB_PASSES_ON 0.6f   /* of an impulse, at each joint */
#define RECOIL_GAIN 1.7f      /* over what the inertia alone gives: people start at a blow */
#define USUAL_LEVER 0.55f     /* m from the hips; a blow nearer to them is made to show more */
#define STARTLE_ELBOWS 9.0f   /* rad/s for each m/s */
#define STARTLE_DIP 0.35f     /* of the hips downward, over the blow's speed */
#define TRUNK_TWIST 1.5f      /* times as easily as it bends */
#define TRUNK_LAG 0.4f        /* 1 would be a free joint */
#define LIMB_LAG 0.7f
#define PUSH_TILT 0.9f         /* rad/s for each m/s */
#define BUCKLE_SPEED 2.2f      /* of the hips downward, over the blow's */
#define BUCKLE_ROLL 2.0f       /* rad/s for each m/s */
#define WIDEST_SWAY 0.2f       /* m */
#define WIDEST_TRUNK_TURN 0.4f /* rad */
#define WIDEST_HEAD_TURN 0.6f
#define WIDEST_LIMB_TURN 1.1f
#define CREATURE_TURNS 0.3f /* of those, since it has many more joints in a row */
#define HIPS_SPRING ((spring_tuning){6.5f, 0.8f})
#define BODY_SPRING ((spring_tuning){10, 0.65f})
#define HEAD_SPRING ((spring_tuning){16, 0.6f})

/* A hand's way to a wound, in seconds. */
#define CLUTCH_DELAY 0.15f
#define CLUTCH_REACH 0.35f
#define CLUTCH_RETURN 0.55f
#define BELLY_CURL 0.3f /* rad, at each joint of the trunk */
#define CHEST_CURL 0.11f

/* A stagger's pendulum. */
#define PENDULUM_FREQUENCY 3.3f /* rad/s */
#define SOLE_REACH 0.09f        /* m, that the centre of pressure can go from under the ankles */
/* Of gravity's pull. The knees give to it, and the trunk and the arms swing against it. */
#define BRAKING_SHARE 0.3f
#define TOPPLING_SHARE 0.15f
#define STAGGER_BRAKING 0.55f    /* m/s^2 */
#define STAGGER_DRAG 0.2f        /* a second */
#define DRAG_FOR_EACH_STEP 0.08f /* so that every stagger ends */
#define SLOPE_PULL 1.5f          /* m/s^2 on a slope of 1 */
#define BLOW_SPIN 9.0f           /* rad/s of the hips, for each m/s at a metre from their axis */
#define FASTEST_SPIN 4.0f        /* rad/s */
#define WALL_CUSHION 0.22f       /* m, in which a wall stops it */
#define BRACE_AHEAD 0.45f        /* s before that, the hands go out */
#define EDGE_STANDOFF 0.08f      /* m */
#define EDGE_BRAKING 1.2f        /* m/s^2, that it can find before a drop */
#define EDGE_SPEED 0.45f         /* m/s, that it can teeter on */
#define RUNAWAY_SPEED 1.5f       /* m/s; any faster down stairs, it falls */
#define SETTLE_SPRING ((spring_tuning){5.5f, 0.95f})
#define GROUND_SPRING ((spring_tuning){9, 1})

/* Its steps, in metres and seconds. */
#define FIRST_STEP_DELAY 0.06f
#define DOUBLE_SUPPORT 0.03f
#define SLOWEST_STEP 0.33f
#define QUICKEST_STEP 0.23f
#define CLIMB_TIME 0.2f     /* more, for each metre up or down */
#define LATEST_NEW_AIM 0.6f /* of a step */
#define STEP_BEYOND 0.05f
#define LONGEST_LEAD 0.38f  /* ahead of the hips */
#define LONGEST_TRAIL 0.34f /* behind them */
#define FOOT_GAP 0.14f
#define FOOT_MARGIN 0.05f /* from a wall */
#define LEAST_LIFT 0.035f
#define LIFT_FOR_LENGTH 0.06f
#define HIGHEST_LIFT 0.14f
#define STILL_SPEED 0.22f   /* m/s */
#define CAUGHT_SPEED 0.5f   /* m/s */
#define FARTHEST_HOME 0.17f /* from where it would stop, to spare a foot its last step */
#define WIDEST_PIVOT 0.3f   /* rad; a foot that is turned further takes that step */
#define PIVOT_RATE 9.0f     /* a second */
#define SETTLE_TIME 0.3f
#define SETTLED_TIME 0.6f /* after that, until it is still */
#define RELEASE_TIME 0.22f
#define IDLE_FADE 0.35f
#define LATEST_LIGHT_BLOW 0.6f /* into a stagger, that adds to it */
#define LONGEST_STAGGER 20.0f

/* Its pose, in radians for each m/s unless they say otherwise. */
#define FORWARD_LEAN 0.24f
#define BACKWARD_LEAN (-0.1f)
#define SIDEWAYS_LEAN 0.1f
#define HIP_TURN 0.36f
#define STRIDE_TWIST 0.07f
#define TRUNK_INERTIA 0.7f      /* rad/s^2 for each m/s^2 */
#define HIPS_AGAINST_LEAN 0.14f /* m for each radian */
#define LEAST_CROUCH 0.015f     /* m */
#define CROUCH_FOR_SPEED 0.035f /* m for each m/s */
#define LANDING_DIP 0.22f       /* m/s for each m/s */
#define HEEL_RISE 0.85f         /* rad */
#define TOE_RISE 0.16f          /* rad */
#define ARMS_FORWARD 0.6f
#define ARMS_BACK 0.02f
#define ARMS_OUT 0.5f
#define ARMS_ASIDE 0.22f
#define ARM_STRIDE 0.45f /* rad */
#define ELBOW_BEND 0.55f
#define LEAN_SPRING ((spring_tuning){7, 0.65f})
#define ARM_SPRING ((spring_tuning){9, 0.65f})
#define EFFORT_SPRING ((spring_tuning){12, 0.85f})

/* A creature's stagger. */
#define CREATURE_BRAKING 0.7f /* m/s^2, on two legs */
#define CREATURE_DRAG 0.65f   /* a second, likewise */
#define SLIDING_BRAKING 2.2f  /* m/s^2, with no legs */
#define SLOWEST_PAW 0.27f     /* s, for a step */
#define QUICKEST_PAW 0.19f
#define PAW_LAG 0.035f        /* s, between the legs of a team */
#define SHORTEST_STRIDE 0.07f /* m */
#define CREATURE_LEAN 0.11f   /* rad for each m/s */
#define CREATURE_SPIN 0.8f    /* of what the blow would give a free body */
#define WIDEST_SLEW 0.45f     /* m, that the blow's spin takes its furthest leg */
#define NECK_SWING 0.42f      /* rad for each m/s, over all its joints */
#define TAIL_SWING 0.6f
#define WING_BEAT 0.42f     /* rad for each m/s */
#define WING_RATE 1.7f      /* Hz */
#define WRIGGLE 0.5f        /* rad for each m/s */
#define WRIGGLE_RATE 1.6f   /* Hz */
#define WRIGGLE_WAVES 1.75f /* along its body */

/* A stagger that is going to be a fall. */
#define SWEEP_SPIN 1.6f     /* rad/s for each m/s at the ankles */
#define SWEEP_LIFT 0.25f    /* of the blow's speed, that the legs leave the ground at */
#define THROWN_SPEED 3.0f   /* m/s; from here to twice this, a blow takes it ever more off its feet */
#define FASTEST_TRAIL 9.0f  /* rad/s */
#define LONGEST_FIGHT 0.62f /* s */
#define SHORTEST_FIGHT 0.36f
#define DOOMED_DRAG 0.4f    /* a second */
#define DOOMED_LEAD 0.35f   /* of the lead that a step needs */
#define DOOMED_LEAN 0.14f   /* rad for each m/s */
#define DOOMED_CROUCH 0.14f /* m */

/* A creature's get-up. */
#define QUICKEST_PUSH_UP 0.3f /* s, with its belly on the ground already */
#define SLOWEST_PUSH_UP 1.3f
#define PUSH_UP_NOD 0.3f      /* rad */
#define TIGHTEST_CROUCH 0.27f /* of a leg's length */
#define LUNGE_ROOM 1.5f       /* times what a folded leg needs, between a hip and its foot */
#define SHORTEST_LUNGE 0.04f  /* of the extent */
#define CRAWL_STRIDE 0.3f     /* of a leg's length */

/* A death. */
#define SLUMP_TIME 0.9f   /* s */
#define SLUMP_STRAY 0.25f /* rad */

/* A living fall, in seconds. */
#define FLAIL_AFTER 0.35f
#define BRACE_BEFORE 0.25f       /* it lands */
#define FLAIL_RATE 1.7f          /* Hz */
#define REACTION_TIME 0.2f       /* from the pose that it was hit in to the braced one */
#define KNEES_HOLD_TIME 0.35f    /* before the knees give */
#define LIMBS_GIVE_TIME 0.35f    /* that giving takes */
#define HOLD_AFTER_LANDING 0.25f /* before the tension starts to fade */
#define FADE_AFTER_LANDING 0.65f
#define TRAIL_TIME 0.1f /* for which a hard blow leaves the arms behind */

/* A head's mass times its lever on the neck, over the whole mass times the height. A realistic one's is less.
 */
#define USUAL_HEAD_MOMENT 0.008f
#define HEAVIEST_HEAD 16.0f /* times that */
#define TOPPLING_DRAG 58.0f /* a second, on the spin of a top-heavy trunk and head */

/* How fast and how hard a joint pulls in a fall: about what a person can manage. */
typedef struct joint_strength {
    float frequency; /* Hz */
    float torque;    /* N m */
} joint_strength;

#define ANY_JOINT_STRENGTH ((joint_strength){1.5f, 60})
#define WAIST_STRENGTH ((joint_strength){3, 260})
#define CHEST_STRENGTH ((joint_strength){3, 220})
#define NECK_STRENGTH ((joint_strength){5, 90})
#define HEAD_STRENGTH ((joint_strength){6, 90})
#define HIP_STRENGTH ((joint_strength){3.5f, 130})
#define KNEE_STRENGTH ((joint_strength){4, 130})
#define SHOULDER_STRENGTH ((joint_strength){3.5f, 75})
#define ELBOW_STRENGTH ((joint_strength){4, 75})
/* A wrist or an ankle. */
#define END_FREQUENCY 2.0f     /* Hz */
#define END_TORQUE_SHARE 0.15f /* of the elbow's or the knee's */

#endif
