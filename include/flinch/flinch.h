/* All of the core. Loaders and physics back ends have headers of their own: io.h, jolt.h, ode.h. */
#ifndef FLINCH_FLINCH_H
#define FLINCH_FLINCH_H

#include "flinch/base.h"
#include "flinch/character.h"
#include "flinch/clip.h"
#include "flinch/cook.h"
#include "flinch/debug_draw.h"
#include "flinch/dent.h"
#include "flinch/engine.h"
#include "flinch/hit.h"
#include "flinch/ik.h"
#include "flinch/mesh.h"
#include "flinch/model.h"
#include "flinch/montage.h"
#include "flinch/physics.h"
#include "flinch/player.h"
#include "flinch/pose.h"
#include "flinch/profile.h"
#include "flinch/ragdoll.h"
#include "flinch/retarget.h"
#include "flinch/rig.h"
#include "flinch/scenery.h"
#include "flinch/skeleton.h"
#include "flinch/skin.h"
#include "flinch/snapshot.h"
#include "flinch/surface.h"
#include "flinch/world.h"

#endif
