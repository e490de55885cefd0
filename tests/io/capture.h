/* A small BVH, for the tests and as a seed for fuzzing. */
#ifndef FLINCH_TESTS_CAPTURE_H
#define FLINCH_TESTS_CAPTURE_H

#define BVH_JOINT(name, offset, inside)                                                                      \
    "JOINT " name "\n{\nOFFSET " offset "\nCHANNELS 3 Zrotation Xrotation Yrotation\n" inside "}\n"
#define BVH_END(offset) "End Site\n{\nOFFSET " offset "\n}\n"
#define BVH_LEG(side, x)                                                                                     \
    BVH_JOINT(side "UpLeg", x "9 -5 0",                                                                      \
              BVH_JOINT(side "Leg", "0 -43 0", BVH_JOINT(side "Foot", "0 -42 0", BVH_END("0 -6 12"))))
#define BVH_ARM(side, x)                                                                                     \
    BVH_JOINT(side "Arm", x "18 35 0",                                                                       \
              BVH_JOINT(side "ForeArm", x "28 0 0", BVH_JOINT(side "Hand", x "26 0 0", BVH_END(x "8 0 0"))))
#define BVH_LIMB_STILL " 0 0 0 0 0 0 0 0 0"

/* In centimetres and a T-pose. Over half a second it goes 85 cm forward, and raises its left arm. */
static const char sample_capture[] =
    "HIERARCHY\nROOT Hips\n{\nOFFSET 0 0 0\nCHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation "
    "Yrotation\n" BVH_LEG("Left", "") BVH_LEG("Right", "-")
        BVH_JOINT("Spine", "0 10 0",
                  BVH_ARM("Left", "") BVH_ARM("Right", "-") BVH_JOINT(
                      "Head", "0 50 0", BVH_END("0 20 0"))) "}\nMOTION\nFrames: 2\nFrame Time: 0.5\n"
                                                            "0 98 0 0 0 0" BVH_LIMB_STILL BVH_LIMB_STILL
                                                            " 0 0 0" BVH_LIMB_STILL BVH_LIMB_STILL " 0 0 0\n"
                                                            "0 98 85 0 0 0" BVH_LIMB_STILL BVH_LIMB_STILL
                                                            " 0 0 0 90 0 0 0 0 0 0 0 0" BVH_LIMB_STILL
                                                            " 0 0 0\n";

#endif
