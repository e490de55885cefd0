## Times 200 animated characters with Flinch, with PhysicalBoneSimulator3D, and with neither.
## It fails if Flinch is the slower.
extends SceneTree

const Yard := preload("yard.gd")
const Clips := preload("res://clips.gd")
const COUNT := 200
const FALLING := 20
const ROUNDS := 3
const FRAMES := 75 # of a fall: none has settled by then
## Each of Flinch's bodies for the mannequin: its bone, the one at its far end, and its radius.
const BODIES: Array[Array] = [
	["pelvis", "spine_01", 0.1], ["spine_01", "spine_03", 0.1], ["spine_03", "head", 0.1], ["head", "", 0.09],
	["upperarm_%s", "lowerarm_%s", 0.05], ["lowerarm_%s", "hand_%s", 0.04], ["hand_%s", "middle_02_%s", 0.035],
	["thigh_%s", "calf_%s", 0.075], ["calf_%s", "foot_%s", 0.05], ["foot_%s", "ball_%s", 0.04],
]

var _library := Clips.library()


func _init() -> void:
	_run.call_deferred()


func _add_physical_bone(simulator: PhysicalBoneSimulator3D, skeleton: Skeleton3D, bone: String, end: String, radius: float) -> void:
	var rest := skeleton.get_bone_global_rest(skeleton.find_bone(bone))
	var axis := rest.affine_inverse() * (skeleton.get_bone_global_rest(skeleton.find_bone(end)).origin if end else rest.origin + Vector3.UP * 0.2)
	var collider := CollisionShape3D.new()
	collider.shape = CapsuleShape3D.new()
	collider.shape.radius = minf(radius, axis.length() / 2)
	collider.shape.height = axis.length()
	collider.rotation.z = PI / 2
	var body := PhysicalBone3D.new()
	body.add_child(collider)
	body.mass = 4
	body.body_offset = Transform3D(Basis(Quaternion(Vector3.RIGHT, axis.normalized())), axis / 2)
	body.joint_offset = Transform3D(Basis(), Vector3.LEFT * axis.length() / 2)
	body.joint_type = PhysicalBone3D.JOINT_TYPE_NONE if bone == "pelvis" else PhysicalBone3D.JOINT_TYPE_CONE
	body.set("bone_name", bone)
	simulator.add_child(body)


func _add_character(yard: Yard, index: int, kind: String) -> SkeletonModifier3D:
	var model: Node3D = load("res://models/mannequin.glb").instantiate()
	@warning_ignore("integer_division")
	model.position = Vector3(index % 20 * 3 - 30, 0, index / 20 * 4 - 3)
	var skeleton := Yard.skeleton_of(model)
	var modifier: SkeletonModifier3D = FlinchModifier3D.new() if kind == "flinch" else PhysicalBoneSimulator3D.new() if kind == "godot" else null
	if modifier:
		skeleton.add_child(modifier)
	for entry: Array in BODIES if kind == "godot" else []:
		for side: String in ["l", "r"] if "%" in entry[0] else [""]:
			_add_physical_bone(modifier, skeleton, entry[0].replace("%s", side), entry[1].replace("%s", side), entry[2])
	yard.add_child(model)
	var player: AnimationPlayer = model.get_node("AnimationPlayer")
	player.add_animation_library("bench", _library)
	player.play("bench/idle")
	return modifier


func _knock_down(modifier: SkeletonModifier3D) -> void:
	if modifier is FlinchModifier3D:
		modifier.hit_bone("chest", Vector3.FORWARD, 3 * modifier.get_total_mass())
	elif modifier:
		modifier.physical_bones_start_simulation()
		for body: PhysicalBone3D in modifier.get_children():
			body.linear_velocity = Vector3.FORWARD * 3 * body.global_position.y


func _hips_height(modifier: SkeletonModifier3D) -> float:
	return modifier.get_bone_transform("pelvis").origin.y if modifier is FlinchModifier3D else modifier.get_child(0).global_position.y


## Of all threads, in milliseconds. Unlike the clock's time, it hardly depends on what else the machine is doing.
func _processor_time() -> float:
	var total := 0.0
	for thread in DirAccess.get_directories_at("/proc/self/task"):
		total += FileAccess.open("/proc/self/task/%s/schedstat" % thread, FileAccess.READ).get_line().get_slice(" ", 0).to_float()
	return total / 1e6


## The mean, with `first` counted in.
func _time_frames(first: Callable) -> float:
	var start := _processor_time()
	first.call()
	for i in FRAMES:
		await process_frame
	return (_processor_time() - start) / FRAMES


## Idle, and falling.
func _measure(kind: String) -> Vector2:
	var yard := Yard.new()
	root.add_child(yard)
	var fallers := []
	for i in COUNT:
		var modifier := _add_character(yard, i, kind)
		if i * FALLING % COUNT == 0:
			fallers.append(modifier)
	for i in 15:
		await process_frame
	var idle := await _time_frames(func() -> void: pass)
	var falling := await _time_frames(func() -> void:
		for modifier: SkeletonModifier3D in fallers:
			_knock_down(modifier))
	for modifier: SkeletonModifier3D in fallers:
		if modifier and absf(_hips_height(modifier) - 0.2) > 0.45:
			push_error("With %s, a character has not fallen to the floor." % kind)
	yard.free()
	return Vector2(idle, falling)


func _run() -> void:
	var best := {"neither": Vector2.INF, "flinch": Vector2.INF, "godot": Vector2.INF}
	for i in ROUNDS:
		for kind: String in best:
			best[kind] = best[kind].min(await _measure(kind))
	print("%s, ms a frame          idle  %d falling" % [ProjectSettings.get_setting("physics/3d/physics_engine"), FALLING])
	print("  animation alone          %6.2f" % best.neither.x)
	print("  PhysicalBoneSimulator3D  %6.2f  %6.2f" % [best.godot.x, best.godot.y])
	print("  FlinchModifier3D         %6.2f  %6.2f" % [best.flinch.x, best.flinch.y])
	print("  ratio                    %6.2f  %6.2f" % [best.flinch.x / best.godot.x, best.flinch.y / best.godot.y])
	quit(0 if best.flinch.x <= best.godot.x and best.flinch.y <= best.godot.y else 1)
