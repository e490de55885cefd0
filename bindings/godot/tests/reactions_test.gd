## Hits, staggers, falls and get-ups, on a level of triangles.
extends "suite.gd"

const LIMBS: Array[String] = ["pelvis", "head", "hand_l", "hand_r", "foot_l", "foot_r"]


func test_one_node_is_enough() -> void:
	var flinch := yard.add_character()
	check_equal(flinch.get_warnings(), PackedStringArray(), "the warnings")
	check_in(flinch.get_total_mass(), 55, 85, "the mass")
	check_equal(flinch.hit(Vector3(0, 1.3, 0.1), F, 20), FlinchModifier3D.TIER_FLINCH, "a hit before any frame")
	check_equal(body_count(), 0, "the bodies of one who stands")


func test_a_flinch_shows_and_passes() -> void:
	var flinch := yard.add_character()
	var twin := yard.add_character(Vector3(5, 0, 0))
	await frames(30)
	var gap := func() -> Vector3: return shown(flinch, "head") - shown(twin, "head") + Vector3(5, 0, 0)
	check_equal(flinch.hit(Vector3(0, 1.35, 0.12), F, 30), FlinchModifier3D.TIER_FLINCH, "the tier")
	await wait(0.15)
	check_in(gap.call().length(), 0.02, 0.4, "the head's move")
	check(flinch.can_move(), "a flinch takes movement")
	await wait(3)
	check_in(gap.call().length(), 0, 0.001, "the head's move afterwards")
	var hits := yard.given("hit_taken")
	check_equal(hits.size(), 1, "the hits")
	check_equal([hits[0][0], hits[0][3], hits[0][4]], [FlinchModifier3D.TIER_FLINCH, F, 30.0], "the signal")
	check(hits[0][1].begins_with("spine"), "the bone that was hit is %s" % hits[0][1])


func test_a_stagger_steps_down_stairs() -> void:
	var flinch := yard.add_character(Vector3(0, 0, Yard.TOP + 0.4))
	await frames(5)
	check_equal(strike(flinch, 1.3), FlinchModifier3D.TIER_STAGGER, "the tier")
	check_in(await wait(5, flinch.can_move), 0.5, 3, "its length")
	await wait(0.5)
	var at := model_of(flinch).position
	check_in(at.y, -1.5, -0.3, "the model's height")
	check_in(at.y - Yard.ground_at(at.z), -0.18, 0.18, "its height over the stairs")
	check_in(shown(flinch, "head").y - at.y, 1.4, 1.8, "the head's height")
	var names := yard.signals.map(func(entry: Array) -> String: return entry[0]).filter(
			func(signal_name: String) -> bool: return signal_name != "root_moved" and signal_name != "hit_taken")
	check_equal(names, ["movement_changed", "stagger_began", "stagger_ended", "movement_changed"], "the signals")


func test_falls_end_standing() -> void:
	var all: Array[FlinchModifier3D] = []
	for i in 6:
		all.append(yard.add_character(Vector3(i * 8 - 20, 0, Yard.TOP + (0.4 if i < 3 else 8.0))))
		all[i].simple_bodies = i == 2
	await frames(5)
	for i in all.size():
		check_equal(strike(all[i], 3.5, F.rotated(Vector3.UP, (i - 1) * (0.3 if i < 3 else 1.5))), FlinchModifier3D.TIER_KNOCK_DOWN, "the tier")
	var worst := {"depth": 0.0, "speed": 0.0}
	var last := {}
	var watch := func() -> bool:
		for i in all.size():
			for bone in LIMBS:
				var at := shown(all[i], bone)
				worst.depth = maxf(worst.depth, Yard.ground_at(at.z) - at.y)
				worst.speed = maxf(worst.speed, at.distance_to(last.get([i, bone], at)) / tree.root.get_process_delta_time())
				last[[i, bone]] = at
		return all.all(func(flinch: FlinchModifier3D) -> bool: return flinch.can_move())
	check_in(await wait(12, watch), 3, 10, "the time until all stand")
	await wait(0.5, func() -> bool: return watch.call() and false)
	check_in(worst.depth, 0, Yard.STEP.y + 0.02, "the deepest that a joint is under a tread")
	check_in(worst.speed, 3, 16, "the greatest speed of a joint")
	for flinch in all:
		var at := model_of(flinch).position
		check_in(at.y - Yard.ground_at(at.z), -0.18, 0.18, "the model's height over the ground")
		check_in(shown(flinch, "head").distance_to(at + Vector3.UP * 1.6), 0, 0.3, "the head's distance from its place")
	check_in(model_of(all[1]).position.y, -3, -0.5, "the height of one who fell down the stairs")
	var states := yard.given("state_changed")
	for state: int in [FlinchModifier3D.STATE_RAGDOLL, FlinchModifier3D.STATE_GETTING_UP, FlinchModifier3D.STATE_ANIMATED]:
		check_equal(states.count([state]), all.size(), "the changes to state %d" % state)
	check_equal(yard.given("get_up_began").size(), all.size(), "the get-ups")
	check(yard.given("impact").any(func(impact: Array) -> bool: return impact[5] is StaticBody3D), "no impact names the level")
	check_equal(body_count(), 0, "the bodies that are left")


func _head_landing_speed(tension: float) -> float:
	var all: Array[FlinchModifier3D] = []
	for i in 6:
		all.append(yard.add_character(Vector3(i * 6 - 15, 0, 10 + 10 * tension)))
		all[i].fall_tension = tension
	await frames(5)
	var speeds := PackedFloat64Array([0, 0, 0, 0, 0, 0])
	var heights := all.map(func(flinch: FlinchModifier3D) -> float: return shown(flinch, "head").y)
	for i in all.size():
		strike(all[i], 3 + 0.2 * i, F if i % 2 else -F)
	await wait(1.5, func() -> void:
		for i in all.size():
			var height := shown(all[i], "head").y
			if height < 0.2:
				speeds[i] = maxf(speeds[i], (heights[i] - height) / tree.root.get_process_delta_time())
			heights[i] = height)
	return Array(speeds).reduce(func(sum: float, speed: float) -> float: return sum + speed) / all.size()


func test_motors_spare_the_head() -> void:
	var limp := await _head_landing_speed(0)
	check_in(limp, 2.5, 7, "the speed at which a limp head lands")
	check_in(await _head_landing_speed(1) / limp, 0, 0.5, "a living one's, over that")


func test_a_corpse_keeps_its_limits_and_sleeps() -> void:
	var all: Array[FlinchModifier3D] = []
	for i in 4:
		all.append(yard.add_character(Vector3(i * 6, 0, Yard.TOP + 0.4 + 5 * (i % 2))))
	await frames(5)
	for i in all.size():
		strike(all[i], 3, F.rotated(Vector3.UP, i * 0.3 * (i % 2 * 4 + 1)))
		all[i].kill()
	await wait(7)
	var poses := all.map(func(flinch: FlinchModifier3D) -> Vector3: return shown(flinch, "hand_l"))
	await wait(1)
	for i in all.size():
		check(all[i].is_dead(), "it is not dead")
		check_in(shown(all[i], "hand_l").distance_to(poses[i]), 0, 1e-4, "a corpse's move")
		var skeleton := all[i].get_skeleton()
		for side: String in ["l", "r"]:
			var thigh: Transform3D = all[i].get_meta("shown")[skeleton.find_bone("thigh_" + side)]
			var unturn := skeleton.get_bone_global_rest(skeleton.find_bone("thigh_" + side)).basis * thigh.basis.inverse()
			var shin := unturn * (shown(all[i], "foot_" + side) - shown(all[i], "calf_" + side)).normalized()
			check_in(shin.z, -1, 0.2, "how far a shin points forward")
			check_in(shin.x, -0.25, 0.25, "how far a shin points sideways")
	model_of(all[0]).position = Vector3(-10, 0, 10)
	all[0].reset()
	await wait(0.1)
	check(all[0].can_move() and not all[0].is_dead(), "a reset leaves it down")
	check_in(shown(all[0], "head").distance_to(Vector3(-10, 1.6, 10)), 0, 0.15, "the head's distance after a reset")


func test_a_fast_body_stays_above_a_thin_floor() -> void:
	var flinch := yard.add_character(Vector3(0, 12, 0))
	await frames(5)
	flinch.push(Vector3(0, -40, -3))
	flinch.kill()
	await wait(3)
	for bone in LIMBS:
		check_in(shown(flinch, bone).y, -0.03, 0.6, "the height of " + bone)


func test_a_limp_arm_hangs_from_one_who_walks() -> void:
	var flinch := yard.add_character()
	flinch.auto_idle = false
	await frames(5)
	var raised := shown(flinch, "hand_l").y
	flinch.start_ragdoll("upper_arm_l")
	await wait(3, func() -> void: model_of(flinch).position.z += tree.root.get_process_delta_time())
	check_in(raised - shown(flinch, "hand_l").y, 0.1, 0.7, "the hand's drop")
	check_in(shown(flinch, "hand_l").z - model_of(flinch).position.z, -0.3, 0.3, "how far it trails")
	check(flinch.can_move(), "a limp arm takes movement")
	flinch.recover("upper_arm_l")
	await wait(1.5)
	check_in(shown(flinch, "hand_l").y - raised, -0.001, 0.001, "the hand's drop afterwards")
	check_equal(body_count(), 0, "the bodies that are left")


func test_a_corpse_hangs_from_a_grab() -> void:
	var flinch := yard.add_character()
	await frames(5)
	flinch.kill()
	flinch.grab("hand_r", Vector3(0, 2.4, 0))
	await wait(3)
	check_in(shown(flinch, "hand_r").y, 2, 2.6, "the hand's height")
	flinch.let_go()
	await wait(2)
	check_in(shown(flinch, "hand_r").y, 0, 0.8, "its height once it is let go")


func test_casts_and_blasts() -> void:
	var near := yard.add_character()
	var far := yard.add_character(Vector3(0, 0, -2))
	var sheltered := yard.add_character(Vector3(3, 0, -1))
	yard.add_box(StaticBody3D.new(), Vector3(0.2, 4, 4), Vector3(2, 2, -1))
	await frames(5)
	var world := yard.get_world_3d()
	var skin := FlinchModifier3D.cast(world, Vector3(0, 1.65, 5), Vector3(0, 1.65, -5))
	check_equal([skin.character, skin.bone], [near, &"head"], "what a ray meets")
	check_in(skin.position.z, 0.05, 0.2, "where")
	check_equal(FlinchModifier3D.cast(world, Vector3(0, 1.65, 5), Vector3(0, 1.65, -5), 0, near).character, far, "the next")
	check_equal(FlinchModifier3D.cast(world, Vector3(0, 2.5, 5), Vector3(0, 2.5, -5)), {}, "a miss")
	check_equal(FlinchModifier3D.blast(world, Vector3(0, 1, -1), 6, 400), 2, "those whom a blast reaches")
	await wait(0.5)
	check(not near.can_move() and not far.can_move() and sheltered.can_move(), "the wall shields nobody")


## As Rigify exports them. The animation moves each such limb by itself.
func test_limbs_that_do_not_hang_from_the_trunk_stay_on_it() -> void:
	var flinch := yard.add_character()
	var skeleton := flinch.get_skeleton()
	var montage := FlinchMontage.new()
	montage.name = "duck"
	montage.animation = Animation.new()
	for name: String in ["pelvis", "thigh_l", "thigh_r", "clavicle_l", "clavicle_r", "upperarm_l", "upperarm_r"]:
		var bone := skeleton.find_bone(name)
		var rest := skeleton.get_bone_global_rest(bone)
		skeleton.set_bone_parent(bone, skeleton.find_bone("root"))
		skeleton.set_bone_rest(bone, rest)
		var track := montage.animation.add_track(Animation.TYPE_POSITION_3D)
		montage.animation.track_set_path(track, "Skeleton3D:" + name)
		montage.animation.position_track_insert_key(track, 0, rest.origin + Vector3.DOWN * 0.3)
	skeleton.reset_bone_poses()
	flinch.montages = [montage]
	await frames(5)
	var gaps := func() -> Vector2:
		return Vector2(shown(flinch, "thigh_l").distance_to(shown(flinch, "pelvis")), shown(flinch, "upperarm_r").distance_to(shown(flinch, "spine_03")))
	var usual: Vector2 = gaps.call()
	var height := shown(flinch, "thigh_l").y
	flinch.play("duck")
	await wait(0.5)
	check_in(height - shown(flinch, "thigh_l").y, 0.25, 0.35, "the hip's drop in a montage")
	strike(flinch, 4)
	await wait(1.5)
	check_in(shown(flinch, "thigh_l").z, -5, -1, "where the hip was thrown to")
	check_in(gaps.call().distance_to(usual), 0, 0.03, "how far the limbs have come off")


func test_a_model_in_centimetres_on_its_side_and_off_its_origin() -> void:
	var flinch := yard.add_character()
	var skeleton := flinch.get_skeleton()
	var odd := Transform3D(Basis(Vector3.RIGHT, PI / 2).scaled(Vector3.ONE * 0.01), Vector3(0, -0.9, 0))
	for bone in skeleton.get_parentless_bones():
		skeleton.set_bone_rest(bone, Transform3D(odd.basis).affine_inverse() * skeleton.get_bone_rest(bone))
	skeleton.reset_bone_poses()
	skeleton.transform = odd
	model_of(flinch).transform = Transform3D(Basis(Vector3.UP, 2).scaled(Vector3.ONE * 1.5), Vector3(3, 1.35, 3))
	await frames(5)
	check_equal(flinch.get_warnings(), PackedStringArray(), "the warnings")
	check_in(shown(flinch, "head").y, 2.3, 2.6, "the head's height")
	strike(flinch, 4.5)
	await wait(1.6)
	check_in(shown(flinch, "head").y, 0, 1, "its height in the fall")
	check_in(await wait(10, flinch.can_move), 1, 9, "the time to stand")
	await wait(0.5)
	check_in(shown(flinch, "head").y, 2.2, 2.6, "its height afterwards")
