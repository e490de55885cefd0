## The camera and the controls, for the fighter above it.
extends Node3D

const Fighter := preload("fighter.gd")
const REACH: float = 60.0
const TURN_RATE: float = 0.003

signal crate_thrown(from: Vector3, velocity: Vector3)

@onready var _fighter: Fighter = get_parent()
@onready var _camera: Camera3D = $Arm/Camera


func _ready() -> void:
	await _fighter.ready
	_fighter.model.rotation.y = PI


func _physics_process(_delta: float) -> void:
	var keys: Vector3 = Vector3(_axis(KEY_A, KEY_D), 0, _axis(KEY_W, KEY_S))
	var speed: float = Fighter.WALK_SPEED if Input.is_physical_key_pressed(KEY_SHIFT) else Fighter.RUN_SPEED
	_fighter.wish = keys.normalized().rotated(Vector3.UP, rotation.y) * speed


func _axis(less: Key, more: Key) -> float:
	return float(Input.is_physical_key_pressed(more)) - float(Input.is_physical_key_pressed(less))


func _unhandled_input(event: InputEvent) -> void:
	var captured: bool = Input.mouse_mode == Input.MOUSE_MODE_CAPTURED
	if event is InputEventMouseMotion and captured:
		var turn: Vector2 = (event as InputEventMouseMotion).screen_relative * TURN_RATE
		rotation = Vector3(clampf(rotation.x - turn.y, -1.2, 0.8), rotation.y - turn.x, 0)
	elif event is InputEventMouseButton and event.is_pressed():
		Input.mouse_mode = Input.MOUSE_MODE_CAPTURED
		var button: MouseButton = (event as InputEventMouseButton).button_index
		if captured and button <= MOUSE_BUTTON_MIDDLE:
			shoot([30.0, 85.0, 240.0][button - MOUSE_BUTTON_LEFT])
	elif event is InputEventKey and event.is_pressed() and not event.is_echo():
		_on_key((event as InputEventKey).physical_keycode)


func _on_key(key: Key) -> void:
	var aim: Vector3 = -_camera.global_basis.z
	match key:
		KEY_F:
			if _fighter.flinch.can_move():
				_fighter.flinch.play(&"punch")
		KEY_E:
			crate_thrown.emit(global_position + aim * 1.2, aim * 11.0 + Vector3.UP * 2.0)
		KEY_Q:
			FlinchModifier3D.blast(get_world_3d(), _aimed_point() + Vector3.UP * 0.3, 5.0, 450.0)
		KEY_B:
			for flinch: FlinchModifier3D in get_tree().root.find_children("*", "FlinchModifier3D", true, false):
				flinch.draw_bodies = not flinch.draw_bodies
		KEY_T:
			Engine.time_scale = 0.2 if Engine.time_scale == 1.0 else 1.0
		KEY_R:
			get_tree().reload_current_scene()
		KEY_ESCAPE:
			Input.mouse_mode = Input.MOUSE_MODE_VISIBLE


## Where the sight meets the level or a crate.
func _aimed_point() -> Vector3:
	var end: Vector3 = _camera.global_position - _camera.global_basis.z * REACH
	var ray: PhysicsRayQueryParameters3D = PhysicsRayQueryParameters3D.create(_camera.global_position, end, 1)
	return get_world_3d().direct_space_state.intersect_ray(ray).get("position", end)


func shoot(impulse: float) -> void:
	var skin: Dictionary = FlinchModifier3D.cast(get_world_3d(), _camera.global_position, _aimed_point(), 0.03, _fighter.flinch)
	if skin:
		(skin.character as FlinchModifier3D).hit(skin.position, -_camera.global_basis.z, impulse)
