## A level of triangle meshes, and characters to put in it. The floor is at y = 0. From z = -10 on, stairs go down.
extends Node3D

const STEP := Vector2(0.3, 0.17)
const STEPS := 16
const TOP := -10.0

## Each signal that a character from add_character has given: its name, and then its arguments.
var signals: Array[Array] = []


func _init() -> void:
	var faces := PackedVector3Array()
	var outline: Array[Vector2] = [Vector2(40, 0), Vector2(TOP, 0)]
	for i in STEPS:
		outline.append(outline[-1] - Vector2(0, STEP.y))
		outline.append(outline[-1] - Vector2(STEP.x, 0))
	outline.append(outline[-1] - Vector2(30, 0))
	for i in outline.size() - 1:
		var a := Vector3(-40, outline[i].y, outline[i].x)
		var b := Vector3(-40, outline[i + 1].y, outline[i + 1].x)
		var across := Vector3(80, 0, 0)
		faces.append_array([a, b, b + across, a, b + across, a + across])
	var shape := ConcavePolygonShape3D.new()
	shape.set_faces(faces)
	add_body(StaticBody3D.new(), shape, Vector3.ZERO)


static func ground_at(z: float) -> float:
	return -STEP.y * clampf(ceilf((TOP - z) / STEP.x), 0, STEPS)


func add_body(body: PhysicsBody3D, shape: Shape3D, at: Vector3) -> PhysicsBody3D:
	var collider := CollisionShape3D.new()
	collider.shape = shape
	body.add_child(collider)
	body.position = at
	add_child(body)
	return body


func add_box(body: PhysicsBody3D, size: Vector3, at: Vector3) -> PhysicsBody3D:
	var shape := BoxShape3D.new()
	shape.size = size
	return add_body(body, shape, at)


static func skeleton_of(model: Node) -> Skeleton3D:
	return model.find_children("*", "Skeleton3D", true, false)[0]


## The imported scene under `parent`, with the one node that Flinch needs.
func add_character(at := Vector3.ZERO, parent: Node3D = self, file := "mannequin.glb") -> FlinchModifier3D:
	var model: Node3D = load("res://models/" + file).instantiate()
	var flinch := FlinchModifier3D.new()
	skeleton_of(model).add_child(flinch)
	model.position = at
	parent.add_child(model)
	for info in ClassDB.class_get_signal_list("FlinchModifier3D", true):
		flinch.connect(info.name, _record.bind(info.name))
	# Godot puts the animated pose back after the modifiers, so what is shown has to be read in between.
	var skeleton := flinch.get_skeleton()
	flinch.modification_processed.connect(func() -> void:
		var shown: Array[Transform3D] = []
		for bone in skeleton.get_bone_count():
			shown.append(skeleton.global_transform * skeleton.get_bone_global_pose(bone))
		flinch.set_meta("shown", shown))
	return flinch


## The same, in a CharacterBody3D whose origin is at its capsule's centre.
func add_walker(at := Vector3.ZERO) -> FlinchModifier3D:
	var capsule := CapsuleShape3D.new()
	capsule.radius = 0.3
	capsule.height = 1.8
	return add_character(Vector3(0, -0.9, 0), add_body(CharacterBody3D.new(), capsule, at + Vector3(0, 0.902, 0)))


func _record(a: Variant = null, b: Variant = null, c: Variant = null, d: Variant = null, e: Variant = null,
		f: Variant = null, g: Variant = null) -> void:
	var all := [a, b, c, d, e, f, g]
	while all[-1] == null:
		all.pop_back()
	all.push_front(all.pop_back())
	signals.append(all)


func given(signal_name: String) -> Array:
	return signals.filter(func(entry: Array) -> bool: return entry[0] == signal_name).map(
			func(entry: Array) -> Array: return entry.slice(1))
