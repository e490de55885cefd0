#include "enemy.hpp"

#include "gait.hpp"

using namespace JPH;

constexpr float top_speed = 0.9f;

flinch_status Enemy::spawn(flinch_world *home, Arena &place, const flinch_rig *rig, uint32_t number,
                           Vec3 at) {
    world = home;
    arena = &place;
    start = at;
    health = full_health;
    phase = float(number);

    flinch_character_def def = flinch_default_character_def(rig);
    def.position = to_point(at);
    def.scale = to_vector(Vec3::sReplicate(1.8f / flinch_rig_data(rig)->height));
    def.own_pose = true;
    def.group = number + 1; // its capsule's, so that its own bodies pass through that
    def.user_data = number;
    flinch_status status = flinch_character_create(world, &def, &id);
    if (status == FLINCH_OK)
        capsule = arena->add_capsule(at, info().height, info().capsule_radius, def.group);
    return status;
}

flinch_character_info Enemy::info() const {
    flinch_character_info now = {};
    flinch_character_query(world, id, &now);
    return now;
}

void Enemy::respawn() {
    flinch_root root = {to_point(start), 0, {}, {}};
    flinch_character_reset(world, id, &root);
    capsule->SetPosition(start);
    arena->set_solid(*capsule, true);
    health = full_health;
    dead_seconds = 0;
}

void Enemy::walk(Vec3 goal, float seconds) {
    dead_seconds += health <= 0 ? seconds : 0;
    if (dead_seconds > 6)
        respawn();

    flinch_character_info now = info();
    Vec3 to_goal = (goal - capsule->GetPosition()) * Vec3(1, 0, 1);
    float wanted_speed = now.movement && to_goal.Length() > 1.2f ? top_speed : 0;
    speed += Clamp(wanted_speed - speed, -2 * seconds, seconds);
    phase += 5 * seconds;
    std::vector<flinch_transform> pose = walking_pose(now.rig, phase, speed / top_speed);
    flinch_character_set_pose(world, id, pose.data(), int32_t(pose.size()));
    if (!now.movement && now.capsule) // it staggers
        capsule->SetPosition(to_game(now.root.position));
    if (!now.movement)
        return;

    flinch_vec3 forward = flinch_rig_data(now.rig)->forward;
    float facing = now.root.heading + ATan2(forward.x, forward.z);
    float turn = CenterAngleAroundZero(ATan2(to_goal.GetX(), to_goal.GetZ()) - facing);
    Vec3 velocity = Vec3(Sin(facing), 0, Cos(facing)) * speed;
    // The root is already where root motion has taken it. The capsule follows, so that a wall stops both.
    Vec3 to_root = to_game(now.root.position) - capsule->GetPosition();
    arena->move(*capsule, velocity + to_root / seconds, seconds);
    flinch_root root = {to_point(capsule->GetPosition()),
                        now.root.heading + Clamp(turn, -2 * seconds, 2 * seconds),
                        to_vector(velocity),
                        {}};
    flinch_character_set_root(world, id, &root);
}

void Enemy::on_event(const flinch_event &event) {
    if (event.kind == FLINCH_EVENT_STATE) {
        // Getting up has moved the root, and the capsule comes back there.
        if (event.as.state.capsule)
            capsule->SetPosition(to_game(info().root.position));
        arena->set_solid(*capsule, event.as.state.capsule);
    } else if (event.kind == FLINCH_EVENT_OUT_OF_WORLD) {
        hurt(full_health);
    } else if (event.kind == FLINCH_EVENT_HIT && event.as.hit.collision) {
        hurt(event.as.hit.tier - FLINCH_TIER_FLINCH); // a crate, or another enemy
    } else if (event.kind == FLINCH_EVENT_IMPACT && event.as.impact.speed > 5) {
        hurt(int(event.as.impact.impulse / info().mass)); // a fall from the gallery, say
    }
}

Mat44 Enemy::club() const {
    flinch_placement elbow = {}, hand = {};
    flinch_character_joint(world, id, flinch_rig_role_joint(info().rig, FLINCH_ROLE_LOWER_ARM_R), &elbow);
    flinch_character_joint(world, id, flinch_rig_find_joint(info().rig, "hand_r"), &hand);
    Quat rotation(hand.rotation.x, hand.rotation.y, hand.rotation.z, hand.rotation.w);
    Vec3 palm = to_game(hand.position) + 0.3f * (to_game(hand.position) - to_game(elbow.position));
    return Mat44::sRotationTranslation(rotation, palm).PreTranslated(Vec3(0, 0, 0.2f));
}

void Enemy::hurt(int damage) {
    bool alive = health > 0;
    health -= damage;
    if (!alive || health > 0)
        return;
    deaths++;
    flinch_kill(world, id, nullptr);
    arena->add_prop(club().PostTranslated(Vec3(0, -0.15f, 0)), Vec3(club_half_size), 1, Vec3::sZero());
}

void Enemy::hook(const flinch_cast_result &where) {
    hurt(full_health);
    flinch_grab_def hook =
        flinch_default_grab_def(where.joint, to_point(to_game(where.point) + Vec3(0, 1.2f, 0)));
    hook.strength = 2 * 9.81f * info().mass; // it bears the body, but not a heavy shot as well
    flinch_ragdoll_grab(world, id, &hook);
}

void Enemy::take_shot(const flinch_cast_result &where, Vec3 direction, bool heavy) {
    hurt(heavy ? 4 : 1);
    speed = 0;

    flinch_hit_def shot = flinch_default_hit_def();
    shot.point = where.point;
    shot.normal = where.normal;
    shot.joint = where.joint;
    shot.direction = to_vector(direction);
    shot.impulse = (heavy ? 3 : 0.45f) * info().mass; // quick light shots add up to a stagger
    flinch_hit(world, id, &shot, nullptr);
}
