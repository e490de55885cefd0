## Freeing, reloading, switching off and retuning.
extends "suite.gd"


func _falling(at := Vector3.ZERO) -> FlinchModifier3D:
	var flinch := yard.add_walker(at)
	await frames(3)
	strike(flinch, 4)
	await wait(0.2)
	return flinch


func test_freeing_in_mid_fall_leaves_nothing() -> void:
	var first := await _falling()
	var second := await _falling(Vector3(5, 0, 0))
	var third := await _falling(Vector3(10, 0, 0))
	check_in(body_count(), 30, 70, "the bodies")
	model_of(first).get_parent().free()
	model_of(second).get_parent().queue_free()
	third.free()
	await frames(3)
	check_equal(body_count(), 1, "the bodies, with one capsule on again")


func test_a_signal_may_free_anyone() -> void:
	var all: Array[FlinchModifier3D] = []
	for i in 3:
		all.append(yard.add_character(Vector3(3 * i, 0, 0)))
	await frames(3)
	all[0].capsule_changed.connect(func(_enabled: bool) -> void:
		model_of(all[1]).free()
		all[0].get_parent().remove_child(all[0])
		yard.add_character(Vector3(0, 0, 5)).kill())
	for flinch in all:
		strike(flinch, 4)
	await wait(0.5)
	check_equal(yard.given("state_changed").size(), 3, "the changes of state")
	check_in(shown(all[2], "pelvis").z, -3, -0.5, "where the last was thrown to")
	all[0].free()


func test_reloading_the_scene() -> void:
	var level: Node3D = load("res://models/mannequin.glb").instantiate()
	var node := FlinchModifier3D.new()
	Yard.skeleton_of(level).add_child(node)
	node.owner = level
	node.name = "Flinch"
	node.mass = 90
	var scene := PackedScene.new()
	scene.pack(level)
	level.free()
	ResourceSaver.save(scene, "res://reloaded.tscn")
	tree.change_scene_to_file("res://reloaded.tscn")
	for i in 3:
		await frames(3)
		var flinch: FlinchModifier3D = tree.current_scene.find_child("Flinch")
		check(flinch.can_move() and body_count() == 0, "the last scene's fall goes on")
		check_in(flinch.get_total_mass(), 89.9, 90.1, "the saved mass")
		strike(flinch, 4)
		await wait(0.2)
		check_in(body_count(), 10, 24, "the bodies")
		tree.reload_current_scene()
	await frames(3)
	tree.unload_current_scene()


func test_switching_off_gives_the_skeleton_back() -> void:
	var flinch := await _falling()
	flinch.active = false
	await frames(3)
	check_equal(body_count(), 1, "the bodies")
	flinch.active = true
	await frames(3)
	check(flinch.can_move(), "it does not stand when it is switched on")


func test_tuning_changes_in_mid_fall() -> void:
	var flinch := await _falling()
	var head := shown(flinch, "head")
	flinch.fall_tension = 0.5
	await frames(2)
	check_equal(flinch.get_state(), FlinchModifier3D.STATE_RAGDOLL, "the state")
	check_in(shown(flinch, "head").distance_to(head), 0, 0.3, "the head's move")
	check_in(await wait(10, flinch.can_move), 2, 8, "the time to stand")


func test_a_character_grows_from_nothing() -> void:
	var flinch := yard.add_character()
	var usual := flinch.get_total_mass()
	for size: float in [0.2, 0.6, 2]:
		model_of(flinch).scale = Vector3.ONE * size
		await frames(2)
	check_in(flinch.get_total_mass() / usual, 7.9, 8.1, "its mass over the usual")


func test_worlds_are_apart() -> void:
	var viewport := SubViewport.new()
	viewport.own_world_3d = true
	var other := Yard.new()
	other.position.y = 20
	viewport.add_child(other)
	yard.add_child(viewport)
	var there := other.add_character()
	var here := yard.add_character()
	await frames(3)
	there.kill()
	await wait(2)
	check_in(shown(there, "head").y, 20, 20.7, "the head's height")
	check(here.can_move() and body_count() == 0, "the other world's bodies are in this one")
	viewport.free()
