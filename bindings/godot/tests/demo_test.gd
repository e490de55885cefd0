## Plays the demo.
extends "suite.gd"


func _press(key: Key) -> void:
	for pressed: bool in [true, false]:
		var event := InputEventKey.new()
		event.physical_keycode = key
		event.pressed = pressed
		tree.root.push_input(event)


func test_the_demo() -> void:
	for child in yard.get_children():
		child.free()
	var level: Node3D = load("res://level.tscn").instantiate()
	yard.add_child(level)
	await wait(0.3)
	var all := level.find_children("*", "FlinchModifier3D", true, false)
	var down := func() -> int: return all.filter(func(flinch: FlinchModifier3D) -> bool: return not flinch.can_move()).size()
	check_equal([all.size(), down.call()], [30, 0], "the crowd, and those of it who are down")

	var shot: Node3D = level.get_node("Fighter3")
	level.get_node("Hero/Player").shoot(85)
	await wait(2.5)
	check_in(shot.position.y, -2, -0.2, "the height of one who was shot at the top of the stairs")

	var hero: Node3D = level.get_node("Hero")
	var punched: Node3D = level.get_node("Fighter")
	hero.position = punched.position + Vector3(0, 0, 0.8)
	hero.model.rotation.y = PI
	_press(KEY_F)
	await wait(0.6)
	check(not punched.flinch.can_move(), "a punch does nothing")

	FlinchModifier3D.blast(level.get_world_3d(), Vector3(0, -1.5, -17), 8, 600)
	await wait(0.5)
	check_in(down.call(), 12, 30, "those whom a blast has struck")
	check_in(await wait(15, func() -> bool: return down.call() == 0), 3, 14, "the time until all stand")
