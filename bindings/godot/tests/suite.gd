## What each file of tests extends. Its methods that start with "test_" are run, each in a new yard.
extends RefCounted

const Yard := preload("yard.gd")
const Clips := preload("res://clips.gd")
const F := Vector3.FORWARD

var tree: SceneTree
var yard: Yard
var failures: Array[String] = []
var checks := 0


func check(holds: bool, what: String) -> void:
	checks += 1
	if not holds:
		failures.append(what)


func check_in(value: float, low: float, high: float, what: String) -> void:
	check(value >= low and value <= high, "%s is %.4f, not from %s to %s" % [what, value, low, high])


func check_equal(value: Variant, wanted: Variant, what: String) -> void:
	check(value == wanted, "%s is %s, not %s" % [what, value, wanted])


## The runner fails on any error or warning but these, and on one of these that does not come.
func expect_message(text: String) -> void:
	printerr("EXPECT: " + text)


func frames(count: int) -> void:
	for i in count:
		await tree.process_frame


## Calls `each` in every frame, until that returns true or the time is up. Gives the game's seconds that passed.
func wait(seconds: float, each := func() -> bool: return false) -> float:
	var passed := 0.0
	while passed < seconds:
		await tree.process_frame
		passed += tree.root.get_process_delta_time()
		if each.call():
			break
	return passed


## Where the skeleton last showed a bone.
func shown(flinch: FlinchModifier3D, bone: String) -> Vector3:
	return flinch.get_meta("shown")[flinch.get_skeleton().find_bone(bone)].origin


func model_of(flinch: FlinchModifier3D) -> Node3D:
	return flinch.get_skeleton().owner


func player_of(flinch: FlinchModifier3D) -> AnimationPlayer:
	return model_of(flinch).get_node("AnimationPlayer")


## `speed` is the impulse for each kilogram.
func strike(flinch: FlinchModifier3D, speed: float, direction := F) -> FlinchModifier3D.Tier:
	return flinch.hit_bone("chest", direction, speed * flinch.get_total_mass())


func body_count() -> int:
	var query := PhysicsShapeQueryParameters3D.new()
	query.shape = BoxShape3D.new()
	query.shape.size = Vector3.ONE * 70
	var rids := {}
	for found in yard.get_world_3d().direct_space_state.intersect_shape(query, 4096):
		if not found.collider is StaticBody3D:
			rids[found.rid] = true
	return rids.size()
