#include "melee.hpp"

using namespace JPH;

namespace {

/* Times are in the clip. Each is cut short of its ends, and Flinch smooths the seams. */
struct Blow {
    const char *name, *file, *fist;
    double start, lands, end;
};

constexpr int blow_count = 3;
constexpr Blow blows[blow_count] = {{"jab", SHOOTER_CLIPS "/jab.bvh", "hand_l", 0, 0.23, 0.45},
                                    {"cross", SHOOTER_CLIPS "/cross.bvh", "hand_r", 0.05, 0.27, 0.5},
                                    {"hook", SHOOTER_CLIPS "/hook.bvh", "hand_l", 0.1, 0.37, 0.8}};
constexpr float reach = 0.7f, farthest_lunge = 2.5f; // between the two roots

Vec3 level(Vec3 v) {
    return v * Vec3(1, 0, 1);
}

} // namespace

void Melee::add_clips(flinch_load_def &file) {
    static flinch_file files[blow_count];
    for (int i = 0; i < blow_count; i++)
        files[i].path = blows[i].file;
    file.clip_files = files;
    file.clip_file_count = blow_count;
}

/* A profile can say the same in JSON: see boxer.profile.json, beside the clips. */
void Melee::add_montage(flinch_rig_def &rig) {
    static flinch_segment_def segments[blow_count];
    static flinch_section_def sections[blow_count];
    static flinch_notify_def notifies[blow_count];
    static flinch_warp_def warps[blow_count];
    double position = 0;
    for (int i = 0; i < blow_count; i++) {
        const Blow &blow = blows[i];
        double lands = position + blow.lands - blow.start;
        segments[i] = flinch_default_segment_def(blow.name);
        segments[i].start = blow.start;
        segments[i].end = blow.end;
        sections[i] = {blow.name, position, nullptr, true, {}}; // it ends there, unless a press links it on
        notifies[i] = {"strike", lands, 0, false, {}};
        warps[i] = {"target", position, lands, FLINCH_WARP_BOTH, {}};
        position += blow.end - blow.start;
    }
    static flinch_montage_def montage = flinch_default_montage_def("combo");
    montage.segments = segments;
    montage.sections = sections;
    montage.notifies = notifies;
    montage.warps = warps;
    montage.segment_count = montage.section_count = montage.notify_count = montage.warp_count = blow_count;
    montage.blend_in = 0.1;
    montage.blend_out_trigger = 0; // so that a press counts up to the end of a blow
    montage.root_motion = true;
    montage.root_turns = false;

    static flinch_profile profile = flinch_default_profile();
    profile.montages = &montage;
    profile.montage_count = 1;
    rig.profile = &profile;
}

flinch_status Melee::spawn(flinch_world *home, const flinch_rig *rig) {
    world = home;
    flinch_character_def def = flinch_default_character_def(rig);
    def.scale = to_vector(Vec3::sReplicate(1.8f / flinch_rig_data(rig)->height));
    def.user_data = user_data;
    def.mask = 0; // nothing knocks the player over
    flinch_base_def guard = flinch_default_base_def(flinch_rig_find_clip(rig, blows[0].name));
    guard.rate = 0; // the first frame of the jab
    flinch_status status = flinch_character_create(world, &def, &id);
    if (status == FLINCH_OK)
        status = flinch_character_set_base(world, id, &guard);
    return status == FLINCH_OK ? flinch_character_playback(world, id, &playback) : status;
}

flinch_character_info Melee::info() const {
    flinch_character_info now = {};
    flinch_character_query(world, id, &now);
    return now;
}

/* 0 once it is fading. */
flinch_instance Melee::combo() const {
    flinch_instance instance = flinch_player_find(playback.set, playback.player, FLINCH_NONE);
    flinch_instance_info now = {};
    flinch_player_query(playback.set, playback.player, instance, &now);
    return now.playing ? instance : 0;
}

float Melee::heading_along(Vec3 direction) const {
    flinch_vec3 forward = flinch_rig_data(info().rig)->forward;
    return ATan2(direction.GetX(), direction.GetZ()) - ATan2(forward.x, forward.z);
}

void Melee::press(Vec3 aim, const std::vector<Enemy> &enemies) {
    flinch_instance_info now;
    if (flinch_player_query(playback.set, playback.player, combo(), &now) == FLINCH_OK) {
        if (now.section + 1 < blow_count)
            flinch_player_set_next(&playback, combo(), now.section_name, blows[now.section + 1].name);
        return;
    }
    began_at = to_game(info().root.position);
    landed = 0;
    target = nullptr;
    float nearest = farthest_lunge;
    for (const Enemy &enemy : enemies) {
        Vec3 to_enemy = to_game(enemy.info().root.position) - began_at;
        if (enemy.info().capsule && to_enemy.Length() < nearest &&
            to_enemy.Dot(level(aim)) > 0.7f * to_enemy.Length()) {
            nearest = to_enemy.Length();
            target = &enemy;
        }
    }
    flinch_play_def play = flinch_default_play_def(flinch_montage_find(playback.set, "combo"));
    flinch_character_play(world, id, &play, nullptr);
}

/* In every frame, since the target walks and staggers. With none, the blows travel as their clips do. */
void Melee::aim_at_target() {
    if (!target || !target->info().capsule) {
        flinch_character_set_warp(world, id, "target", nullptr);
        return;
    }
    Vec3 enemy = to_game(target->info().root.position);
    Vec3 toward = level(enemy - to_game(info().root.position)).NormalizedOr(Vec3::sAxisZ());
    flinch_root stand = {to_point(enemy - reach * toward), heading_along(toward), {}, {}};
    flinch_character_set_warp(world, id, "target", &stand);
}

void Melee::move(Arena &arena, CharacterVirtual &player, Vec3 walk, Vec3 aim, float seconds) {
    bool fighting = combo() != 0;
    pulled_back = Clamp(pulled_back + (fighting ? 6 : -3) * seconds, 0.0f, 1.0f);

    // The capsule follows the root's motion, so that a wall stops a lunge.
    flinch_character_info now = info();
    arena.move(player, fighting ? to_game(now.root_shift) / seconds : walk, seconds);
    flinch_root root = {
        to_point(player.GetPosition()), fighting ? now.root.heading : heading_along(aim), {}, {}};
    flinch_character_set_root(world, id, &root);
    if (fighting)
        aim_at_target();
}

void Melee::on_event(const flinch_event &event, std::vector<Enemy> &enemies) {
    if (event.kind == FLINCH_EVENT_MONTAGE && event.as.montage.kind == FLINCH_MONTAGE_NOTIFY)
        strike(event.as.montage.index, enemies);
}

/* A ball the size of a glove, from the chest to the fist. */
void Melee::strike(int blow, std::vector<Enemy> &enemies) {
    flinch_character_info now = info();
    flinch_placement chest = {}, fist = {};
    flinch_character_joint(world, id, flinch_rig_find_joint(now.rig, "chest"), &chest);
    flinch_character_joint(world, id, flinch_rig_find_joint(now.rig, blows[blow].fist), &fist);
    Vec3 arm = to_game(fist.position) - to_game(chest.position);
    flinch_cast_def cast = flinch_default_cast_def(chest.position, to_vector(1.2f * arm));
    cast.radius = 0.1f;
    cast.ignore = id;
    flinch_cast_result met[4];
    int32_t count = 0;
    flinch_cast_all(world, &cast, met, 4, &count);
    if (count == 0)
        return;

    // In a crowd other arms get in the way, and the blow is still the target's.
    flinch_cast_result where = met[0];
    for (int i = 0; i < count; i++)
        if (&enemies[met[i].user_data] == target)
            where = met[i];
    Enemy &enemy = enemies[where.user_data];
    enemy.take_shot(where, level(arm).NormalizedOr(arm), blow == blow_count - 1);
    landed += &enemy == target;
    if (landed == blow_count) {
        full_combos++;
        most_ground = max(most_ground, level(to_game(now.root.position) - began_at).Length());
    }
}

Vec3 Melee::camera_offset(Vec3 aim) const {
    float eased = pulled_back * pulled_back * (3 - 2 * pulled_back);
    return eased * (0.9f * aim.Cross(Vec3::sAxisY()) - 1.6f * aim);
}
