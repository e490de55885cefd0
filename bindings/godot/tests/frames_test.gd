## Time. These run at several frame rates.
extends "suite.gd"


## A corpse in flight, whose hips move at 6 m/s across.
func _thrown() -> FlinchModifier3D:
	var flinch := yard.add_walker(Vector3(0, 30, 0))
	await wait(0.1)
	flinch.kill()
	flinch.push(Vector3(6, 0, 0))
	await wait(0.2)
	return flinch


func _check_smooth(flinch: FlinchModifier3D, seconds: float) -> void:
	var skeleton := flinch.get_skeleton()
	var places: Array[float] = []
	var record := func() -> void:
		places.append((skeleton.get_global_transform_interpolated() * skeleton.get_bone_global_pose(skeleton.find_bone("pelvis"))).origin.x)
	flinch.modification_processed.connect(record)
	await wait(seconds)
	flinch.modification_processed.disconnect(record)
	check_in(places.size(), 3, 1000, "the frames")
	for i in places.size() - 1:
		check_in((places[i + 1] - places[i]) / tree.root.get_process_delta_time(), 5.3, 6.7, "the speed in a frame")


func test_a_fall_is_smooth() -> void:
	await _check_smooth(await _thrown(), 0.5)


func test_it_is_with_physics_interpolation() -> void:
	tree.physics_interpolation = true
	await _check_smooth(await _thrown(), 0.5)
	tree.physics_interpolation = false


func test_it_is_in_slow_motion() -> void:
	var flinch := await _thrown()
	Engine.time_scale = 0.1
	await wait(0.02)
	await _check_smooth(flinch, 0.05)
	Engine.time_scale = 1


func _check_frozen(flinch: FlinchModifier3D, freeze: Callable) -> void:
	freeze.call(true)
	await frames(6)
	var before := flinch.get_bone_transform("pelvis").origin
	await frames(30)
	check_in(flinch.get_bone_transform("pelvis").origin.distance_to(before), 0, 1e-4, "its move meanwhile")
	freeze.call(false)
	await wait(0.15)
	check_in(shown(flinch, "pelvis").x - before.x, 0.4, 1.2, "its move just afterwards")
	await _check_smooth(flinch, 0.2)


func test_pausing() -> void:
	await _check_frozen(await _thrown(), func(on: bool) -> void: tree.paused = on)


func test_a_time_scale_of_zero() -> void:
	await _check_frozen(await _thrown(), func(on: bool) -> void: Engine.time_scale = 0 if on else 1)


func test_disabling_one_character() -> void:
	var flinch := await _thrown()
	yard.add_character()
	await _check_frozen(flinch, func(on: bool) -> void:
		model_of(flinch).get_parent().process_mode = Node.PROCESS_MODE_DISABLED if on else Node.PROCESS_MODE_INHERIT)


func _check_montage_length(flinch: FlinchModifier3D) -> void:
	await wait(0.1)
	yard.signals.clear()
	var length := flinch.play("flinch_walk")
	var taken := await wait(3, func() -> bool: return not yard.given("montage_finished").is_empty())
	check_in(taken - length, -0.05, 0.09, "the montage's length, over the predicted one")


func test_montages_keep_time() -> void:
	var flinch := yard.add_character()
	await _check_montage_length(flinch)
	Engine.time_scale = 0.5
	await _check_montage_length(flinch)
	Engine.time_scale = 1
	flinch.get_skeleton().modifier_callback_mode_process = Skeleton3D.MODIFIER_CALLBACK_MODE_PROCESS_PHYSICS
	await _check_montage_length(flinch)
	model_of(flinch).process_mode = Node.PROCESS_MODE_ALWAYS
	tree.paused = true
	await _check_montage_length(flinch)
	tree.paused = false


func test_a_stagger_and_a_fall_end_standing() -> void:
	var flinch := yard.add_walker()
	await wait(0.1)
	strike(flinch, 1.2)
	check_in(await wait(5, flinch.can_move), 0.5, 2, "the stagger's length")
	check_in(model_of(flinch).global_position.z, -1.5, -0.4, "where it ends")
	strike(flinch, 3.5)
	await wait(0.2)
	check_in(await wait(10, flinch.can_move), 3, 7, "the time to stand")
