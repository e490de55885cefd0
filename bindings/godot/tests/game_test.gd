## The game's bodies, layers, animations and profiles.
extends "suite.gd"


func _walk(body: CharacterBody3D, velocity: Vector3) -> Callable:
	var step := func() -> void:
		body.velocity = Vector3(velocity.x, body.velocity.y - 9.8 / 60, velocity.z)
		body.move_and_slide()
	tree.physics_frame.connect(step)
	return step


func _ray_meets(body: Node3D) -> bool:
	var query := PhysicsRayQueryParameters3D.create(body.global_position + Vector3(0, 0.5, 1), body.global_position + Vector3(0, 0.5, 0))
	return yard.get_world_3d().direct_space_state.intersect_ray(query).get("collider") == body


func test_a_character_body_is_carried_even_if_its_script_walks_on() -> void:
	var flinch := yard.add_walker()
	var body: CharacterBody3D = model_of(flinch).get_parent()
	var step := _walk(body, Vector3(1, 0, 0))
	await wait(0.5)
	check(_ray_meets(body), "the capsule is off at first")
	strike(flinch, 3.5)
	await wait(1.3)
	check(not _ray_meets(body) and body.collision_layer == 1, "the capsule is on in a fall")
	var hips := shown(flinch, "pelvis")
	check_in(hips.z, -4, -0.8, "where it was thrown to")
	check_in(hips.x, 0.7, 1.6, "how far its walk carried it")
	check_in(body.position.distance_to(Vector3(hips.x, 0.9, hips.z)), 0, 0.1, "the body's distance from the hips")
	check_in(await wait(10, flinch.can_move), 1, 8, "the time to stand")
	var stood := body.position
	await wait(1)
	check(_ray_meets(body) and body.is_on_floor(), "the capsule is off afterwards")
	check_in(body.position.distance_to(stood + Vector3(1, 0, 0)), 0, 0.1, "its distance from where it should have walked")
	check_equal(yard.given("capsule_changed"), [[false], [true]], "the capsule's signals")
	check_equal(yard.given("movement_changed"), [[false], [true]], "the movement's signals")
	tree.physics_frame.disconnect(step)


func test_the_pivot_turns_and_not_the_body() -> void:
	var flinch := yard.add_walker()
	flinch.pivot = flinch.get_path_to(model_of(flinch))
	await frames(5)
	strike(flinch, 3.5, Vector3.RIGHT)
	await frames(5)
	await wait(10, flinch.can_move)
	check_equal(model_of(flinch).get_parent().basis, Basis(), "the body's basis")
	check_in(absf(model_of(flinch).rotation.y), 0.2, PI, "the pivot's turn")


func test_the_game_may_move_the_body_itself() -> void:
	var flinch := yard.add_character()
	var model := model_of(flinch)
	flinch.move_body = false
	await frames(5)
	strike(flinch, 1.2)
	await wait(0.4)
	check_equal(model.position, Vector3.ZERO, "the place of a body that nobody moves")
	check_in(shown(flinch, "pelvis").z, -1, -0.15, "where it is shown")
	flinch.root_moved.connect(func(offset: Vector3, turn: float) -> void:
		model.position += offset
		model.rotation.y += turn)
	await wait(3)
	check_in(model.position.z, -2, -0.4, "where the signal took it")
	check_in(shown(flinch, "pelvis").z - model.position.z, -0.1, 0.1, "the hips' distance from there")


func test_a_ragdoll_is_teleported_with_its_body() -> void:
	var flinch := yard.add_walker()
	await frames(5)
	flinch.kill()
	await wait(3)
	var head := shown(flinch, "head")
	model_of(flinch).get_parent().position.x += 10
	await wait(0.5)
	check_in(shown(flinch, "head").distance_to(head + Vector3(10, 0, 0)), 0, 0.1, "the head's distance from its place")


func test_a_wall_stops_a_stagger() -> void:
	var flinch := yard.add_walker()
	yard.add_box(StaticBody3D.new(), Vector3(4, 3, 0.2), Vector3(0, 1.5, -0.7))
	await frames(5)
	strike(flinch, 1.5)
	await wait(3)
	check(flinch.can_move(), "it has not caught itself")
	check_in(shown(flinch, "pelvis").z, -0.55, 0, "where it ends")


func test_a_falling_body_pushes_a_crate_on_its_mask_alone() -> void:
	var crates: Array[RigidBody3D] = []
	for i in 2:
		var flinch := yard.add_character(Vector3(5 * i, 0, 0))
		flinch.collision_layer = 4
		flinch.collision_mask = 3 if i == 0 else 1
		crates.append(yard.add_box(RigidBody3D.new(), Vector3(0.6, 0.9, 0.6), Vector3(5 * i, 0.45, -1.1)))
		crates[i].mass = 8
		crates[i].collision_layer = 2
		crates[i].collision_mask = 5 if i == 0 else 1
		await wait(0.2)
		strike(flinch, 4)
	await wait(2)
	check_in(crates[0].position.z, -6, -1.5, "where the crate went")
	check_in(crates[1].position.z, -1.11, -1.09, "where one on another layer went")


func test_a_thrown_crate_is_a_hit() -> void:
	var flinch := yard.add_walker()
	var immune := yard.add_character(Vector3(5, 0, 0))
	immune.hit_by_bodies = false
	await frames(5)
	var crates: Array[RigidBody3D] = []
	for x: float in [0, 5]:
		crates.append(yard.add_box(RigidBody3D.new(), Vector3.ONE * 0.5, Vector3(x, 1.5, 2)))
		crates[-1].mass = 40
		crates[-1].linear_velocity = F * 9
	await wait(0.5)
	var hits := yard.given("hit_taken")
	check(not hits.is_empty() and hits.all(func(hit: Array) -> bool: return hit[5] == crates[0]), "the hits are %s" % [hits])
	check_equal(flinch.get_state(), FlinchModifier3D.STATE_RAGDOLL, "its state")
	check_in(-crates[0].linear_velocity.z, 0, 5, "the crate's speed")
	check_in(-crates[1].linear_velocity.z, 8, 9, "the speed of one that passes through")


func test_a_corpse_rides_a_platform_and_falls_when_it_goes() -> void:
	var platform := yard.add_box(AnimatableBody3D.new(), Vector3(8, 0.4, 8), Vector3(0, 2.8, 0))
	var flinch := yard.add_character(Vector3(0, 3, 0))
	await frames(5)
	flinch.kill()
	await wait(4)
	var start := shown(flinch, "pelvis")
	var move := func() -> void: platform.position.x += 1.0 / 60
	tree.physics_frame.connect(move)
	await wait(2)
	tree.physics_frame.disconnect(move)
	check_in(shown(flinch, "pelvis").x - start.x, 1.6, 2.1, "how far it was carried")
	await wait(3)
	platform.free()
	await wait(2)
	check_in(shown(flinch, "pelvis").y, 0, 0.5, "its height")


func _give_clips(flinch: FlinchModifier3D) -> AnimationPlayer:
	player_of(flinch).add_animation_library("game", Clips.library())
	return player_of(flinch)


func test_the_games_pose_is_shown_untouched_and_at_once() -> void:
	var flinch := yard.add_character()
	var mixer := AnimationTree.new()
	mixer.tree_root = AnimationNodeAnimation.new()
	mixer.tree_root.animation = "game/run"
	mixer.anim_player = _give_clips(flinch).get_path()
	model_of(flinch).add_child(mixer)
	var skeleton := flinch.get_skeleton()
	var foot := skeleton.find_bone("foot_l")
	var gaps: Array[float] = []
	var places: Array[float] = []
	await wait(0.3)
	flinch.hit_bone("hand_r", F, 3)
	await wait(3, func() -> void:
		places.append(shown(flinch, "foot_l").z)
		gaps.append(shown(flinch, "foot_l").distance_to(skeleton.get_bone_global_pose(foot).origin)))
	check_in(places.max() - places.min(), 0.5, 2, "the stride")
	check_in(gaps.max(), 0, 0.02, "the foot's distance from the animation's, in a flinch")
	check_equal(gaps[-1], 0.0, "its distance afterwards")


func test_an_animation_plays_as_a_montage_as_godot_plays_it() -> void:
	var flinch := yard.add_character()
	var twin := yard.add_character()
	twin.auto_idle = false
	await frames(5)
	_give_clips(flinch) # after the rig was made
	var length := Clips.library().get_animation("hook").length
	check_in(flinch.play("game/hook", 0.5), 2 * length - 0.001, 2 * length + 0.001, "the predicted length")
	var struck := await wait(3, func() -> bool: return not yard.given("montage_notify").is_empty())
	check_in(struck, 2 * Clips.STRIKE - 0.02, 2 * Clips.STRIKE + 0.06, "when the marker fired")
	flinch.hit_stop(0.2)
	_give_clips(twin).play("game/hook", -1, 0)
	player_of(twin).seek(Clips.STRIKE, true)
	await frames(3)
	check_in(shown(flinch, "hand_l").distance_to(shown(twin, "hand_l")), 0, 0.05, "the fist's distance from Godot's")
	check(flinch.is_playing("game/hook"), "it is not playing")
	await wait(2)
	check(not flinch.is_playing(), "it is still playing")
	check_equal(yard.given("montage_notify"), [[&"game/hook", &"strike"]], "the notifies")
	check_equal(yard.given("montage_finished"), [[&"game/hook", false]], "the endings")


func _slide_montage(flinch: FlinchModifier3D) -> FlinchMontage:
	var montage := FlinchMontage.new()
	montage.name = "slide"
	montage.animation = Animation.new()
	var track := montage.animation.add_track(Animation.TYPE_POSITION_3D)
	montage.animation.track_set_path(track, "Skeleton3D:root")
	montage.animation.position_track_insert_key(track, 0, Vector3.ZERO)
	montage.animation.position_track_insert_key(track, 1, Vector3(0, 0, 2))
	montage.animation.add_marker("second", 0.5)
	montage.root_motion = true
	flinch.montages = [montage]
	return montage


func test_root_motion_moves_the_body_until_a_wall() -> void:
	var free := yard.add_walker()
	var walled := yard.add_walker(Vector3(5, 0, 0))
	yard.add_box(StaticBody3D.new(), Vector3(2, 3, 0.2), Vector3(5, 1.5, 1.1))
	model_of(free).get_parent().rotation.y = -PI / 2
	for flinch: FlinchModifier3D in [free, walled]:
		_slide_montage(flinch)
		flinch.play("slide")
	await wait(1.5)
	check_in(model_of(free).global_position.distance_to(Vector3(-2, 0, 0)), 0, 0.02, "the distance from the end")
	check_in(model_of(walled).global_position.z, 0.65, 0.71, "where the wall stopped it")
	check_in(shown(walled, "pelvis").z, 0.6, 0.8, "where that one is shown")


func test_markers_are_sections() -> void:
	var flinch := yard.add_character()
	_slide_montage(flinch)
	flinch.play("slide")
	flinch.set_next_section("slide", "second", "second")
	await wait(2.2)
	check_equal(yard.given("montage_section").count([&"slide", &"second"]), 4, "the laps")
	flinch.jump_to_section("slide", "default")
	flinch.stop("slide")
	await wait(0.5)
	check_equal(yard.given("montage_section")[-1], [&"slide", &"default"], "the last section")
	check_equal(yard.given("montage_finished"), [[&"slide", true]], "the endings")


func test_a_montage_from_a_bone_leaves_the_legs() -> void:
	var flinch := yard.add_character()
	var twin := yard.add_character()
	var montage := FlinchMontage.new()
	montage.name = "punch"
	montage.animation = Clips.library().get_animation("hook")
	montage.from_bone = "spine"
	flinch.montages = [montage]
	flinch.play("punch")
	await wait(Clips.STRIKE)
	check_in(shown(flinch, "hand_l").distance_to(shown(twin, "hand_l")), 0.3, 2, "the fist's move")
	check_in(shown(flinch, "foot_l").distance_to(shown(twin, "foot_l")), 0, 0.002, "the foot's move")


func _profile(data: Variant) -> JSON:
	var profile := JSON.new()
	profile.data = data
	return profile


func test_a_profile_loads_with_the_names_that_the_file_had() -> void:
	var flinch := yard.add_character()
	var library := AnimationLibrary.new()
	library.add_animation("Hook", Clips.library().get_animation("hook"))
	player_of(flinch).remove_animation_library("")
	player_of(flinch).add_animation_library("", library)
	flinch.profile = load("res://tests/profile.json")
	check_equal(flinch.get_warnings(), PackedStringArray(), "the warnings")
	check_in(flinch.get_total_mass(), 119.9, 120.1, "the profile's mass")
	check_equal(strike(flinch, 1), FlinchModifier3D.TIER_FLINCH, "the tier, by the profile's threshold")
	flinch.play("swing")
	await wait(1.5)
	check_equal(yard.given("montage_notify_began") + yard.given("montage_notify_ended"), [[&"swing", &"armed"], [&"swing", &"armed"]], "the state")
	flinch.mass = 50
	check_in(flinch.get_total_mass(), 49.9, 50.1, "the inspector's mass")


func test_a_rigid_part_is_skin_and_a_profile_may_name_it() -> void:
	var flinch := yard.add_character()
	var socket := BoneAttachment3D.new()
	socket.bone_name = "head"
	var helmet := MeshInstance3D.new()
	helmet.mesh = ArrayMesh.new()
	var ball := SphereMesh.new()
	ball.radius = 0.2
	ball.height = 0.4
	helmet.mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, ball.get_mesh_arrays())
	socket.add_child(helmet)
	flinch.get_skeleton().add_child(socket)
	helmet.owner = model_of(flinch)
	flinch.profile = _profile({"regions": {"skull": {"joints": ["head", "Helmet"]}}})
	check_equal(flinch.get_warnings(), PackedStringArray(), "the warnings")
	await frames(3)
	var head := shown(flinch, "head")
	var skin := FlinchModifier3D.cast(yard.get_world_3d(), head - F, head)
	check_in(skin.position.distance_to(head), 0.19, 0.21, "where a ray meets the helmet")
	flinch.kill()
	await wait(2)
	check_in(helmet.global_position.distance_to(shown(flinch, "head")), 0, 0.01, "its distance from the fallen head")


func test_mistakes_are_told_in_words() -> void:
	var stray := FlinchModifier3D.new()
	yard.add_child(stray)
	expect_message("must be a child of a Skeleton3D")
	check("Skeleton3D" in stray.get_warnings()[0], "no word of a skeleton")
	expect_message("it has no character")
	check_equal(stray.hit(Vector3.ZERO, F, 10), FlinchModifier3D.TIER_NONE, "the tier")

	var flinch := yard.add_character()
	var cases := [
		["profile", _profile({"masss": 1}), 'unknown key "masss"; the nearest is "mass"'],
		["profile", _profile({"roles": {"head": "skull"}}), "skull"],
		["montages", [FlinchMontage.new()], "needs both a name and an animation"],
		["step_time", 9.0, "step_time"],
		["body", ^"Nowhere", "leads to no Node3D"],
	]
	for entry: Array in cases:
		var before: Variant = flinch.get(entry[0])
		flinch.set(entry[0], entry[1])
		expect_message(entry[2])
		check(entry[2] in "".join(flinch.get_warnings()), "the warnings are %s" % flinch.get_warnings())
		flinch.set(entry[0], before)
		check_equal(flinch.get_warnings(), PackedStringArray(), "the warnings once it is mended")
	expect_message('no bone or role "wing"')
	flinch.hit_bone("wing", F, 10)
	expect_message('no montage or animation "dance"')
	check_equal(flinch.play("dance"), 0.0, "the length of what is not there")
	expect_message("impulse")
	check_equal(flinch.hit(Vector3.UP, F, NAN), FlinchModifier3D.TIER_NONE, "the tier of a hit that is not finite")
	model_of(flinch).scale = Vector3.ONE * 100
	expect_message("180 m tall")
	check("Root Scale" in "".join(flinch.get_warnings()), "no advice on scale")


func test_a_level_with_no_shapes_is_told_once_and_a_pit_is_not() -> void:
	var over_pit := yard.add_character()
	var off_mask := yard.add_character(Vector3(5, 0, 0))
	off_mask.collision_mask = 2
	await frames(3)
	model_of(over_pit).position.x = 100
	await frames(3)
	for flinch: FlinchModifier3D in [over_pit, off_mask]:
		if flinch == off_mask:
			expect_message("no ground under it")
		flinch.start_ragdoll()
		await wait(1)
		check_in(flinch.get_bone_transform("pelvis").origin.y, -6, -2, "the height of its hips")


func test_every_member_has_help() -> void:
	for type: String in ["FlinchModifier3D", "FlinchMontage"]:
		var xml := FileAccess.get_file_as_string("res://doc/%s.xml" % type)
		var wanted: Array[String] = []
		for property in ClassDB.class_get_property_list(type, true):
			if not property.usage & PROPERTY_USAGE_GROUP:
				wanted.append('member name="%s"' % property.name)
		for method in ClassDB.class_get_method_list(type, true):
			if 'member name="%s"' % method.name.substr(4) not in wanted:
				wanted.append('method name="%s"' % method.name)
		for entry in ClassDB.class_get_signal_list(type, true):
			wanted.append('signal name="%s"' % entry.name)
		for constant in ClassDB.class_get_integer_constant_list(type, true):
			wanted.append('constant name="%s"' % constant)
		var found := RegEx.create_from_string('(member|method|signal|constant) name="\\w+"').search_all(xml).map(
				func(entry: RegExMatch) -> String: return entry.get_string())
		wanted.sort()
		found.sort()
		check_equal(found, wanted, "the help of " + type)
