## Runs the first script of docs/godot.md.
extends "suite.gd"


func test_the_guide() -> void:
	await _follow_guide(1)


func test_the_guide_with_a_giant() -> void:
	await _follow_guide(2.5)


func _follow_guide(size: float) -> void:
	yard.get_child(0).free()
	var main: Node3D = load("res://guide.gd").new()
	main.child_entered_tree.connect(func(node: Node3D) -> void:
		if node.scene_file_path == "res://character.glb":
			node.scale *= size)
	yard.add_child(main)
	var flinch: FlinchModifier3D = main.find_children("*", "FlinchModifier3D", true, false)[0]
	await wait(3.2)
	check_in(flinch.get_total_mass(), 74, 76, "its mass")
	check(not flinch.can_move() and flinch.get_state() == FlinchModifier3D.STATE_ANIMATED, "it does not stagger")
	await wait(2.6)
	check(flinch.can_move(), "it has not caught itself")
	check_in(model_of(flinch).position.y, -1.5, -0.25, "its height")
	await wait(0.6)
	check_equal(flinch.get_state(), FlinchModifier3D.STATE_RAGDOLL, "its state after the second blow")
	check_in(await wait(10, flinch.can_move), 2, 6.5, "the time to stand")
