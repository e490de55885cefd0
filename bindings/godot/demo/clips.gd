## The mannequin's animations. Each was imported in a file of its own.
extends RefCounted

## When the hook lands, in seconds.
const STRIKE: float = 0.37


static func library() -> AnimationLibrary:
	var made: AnimationLibrary = AnimationLibrary.new()
	made.add_animation(&"idle", _load("mannequin", Animation.LOOP_LINEAR))
	made.add_animation(&"walk", _load("walk", Animation.LOOP_LINEAR))
	made.add_animation(&"run", _load("run", Animation.LOOP_LINEAR))
	made.add_animation(&"hook", _load("hook", Animation.LOOP_NONE))
	made.get_animation(&"hook").add_marker(&"strike", STRIKE)
	return made


static func _load(file: String, loop_mode: Animation.LoopMode) -> Animation:
	var scene: Node = (load("res://models/%s.glb" % file) as PackedScene).instantiate()
	var animation: Animation = (scene.get_node("AnimationPlayer") as AnimationPlayer).get_animation(&"reaction").duplicate()
	scene.free()
	animation.loop_mode = loop_mode
	for track: int in animation.get_track_count():
		if animation.track_get_type(track) == Animation.TYPE_POSITION_3D:
			_keep_in_place(animation, track)
	return animation


static func _keep_in_place(animation: Animation, track: int) -> void:
	var travel: Vector3 = animation.position_track_interpolate(track, animation.length) - animation.position_track_interpolate(track, 0)
	for key: int in animation.track_get_key_count(track):
		var value: Vector3 = animation.track_get_key_value(track, key)
		animation.track_set_key_value(track, key, value - travel * animation.track_get_key_time(track, key) / animation.length)
