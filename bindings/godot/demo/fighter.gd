## A mannequin that walks where `wish` says. Its script is an ordinary controller, but for can_move().
extends CharacterBody3D

const Clips := preload("clips.gd")
const WALK_SPEED: float = 1.2
const RUN_SPEED: float = 3.4

static var _library: AnimationLibrary
## Alike characters share one rig only if they share their resources.
static var _punch: FlinchMontage

@export var color: Color = Color(0.55, 0.7, 0.85)
## The level velocity that it wants.
var wish: Vector3 = Vector3.ZERO

@onready var flinch: FlinchModifier3D = %Flinch
@onready var model: Node3D = $Model
@onready var _player: AnimationPlayer = $Model/AnimationPlayer


func _ready() -> void:
	if not _library:
		_library = Clips.library()
		_punch = FlinchMontage.new()
		_punch.name = &"punch"
		_punch.animation = _library.get_animation(&"hook")
		_punch.from_bone = &"spine"
		_punch.blend_in = 0.1
	_player.add_animation_library(&"demo", _library)
	flinch.montages = [_punch]
	flinch.montage_notify.connect(_on_montage_notify)
	var material: StandardMaterial3D = StandardMaterial3D.new()
	material.albedo_color = color
	material.roughness = 0.45
	for instance: MeshInstance3D in model.find_children("*", "MeshInstance3D"):
		instance.material_override = material


func _physics_process(delta: float) -> void:
	var speed: float = wish.length() if flinch.can_move() else 0.0
	var animation: StringName = &"demo/run" if speed > 2.0 else &"demo/walk" if speed > 0.1 else &"demo/idle"
	if _player.current_animation != animation:
		_player.play(animation, 0.25)
	if not flinch.can_move():
		return
	if speed > 0.1:
		model.rotation.y = lerp_angle(model.rotation.y, atan2(wish.x, wish.z), 10.0 * delta)
	velocity = Vector3(wish.x, velocity.y, wish.z) + get_gravity() * delta
	move_and_slide()


func _on_montage_notify(_montage: StringName, notify: StringName) -> void:
	if notify != &"strike":
		return
	var ahead: Vector3 = model.global_basis.z
	var shoulder: Vector3 = flinch.get_bone_transform(&"neck").origin + Vector3.DOWN * 0.1
	var skin: Dictionary = FlinchModifier3D.cast(get_world_3d(), shoulder, shoulder + ahead * 0.9, 0.2, flinch)
	if skin:
		(skin.character as FlinchModifier3D).hit(skin.position, ahead, 95.0)
