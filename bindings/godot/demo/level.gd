## Stairs, crates and a crowd. The layers are: 1, the level and crates; 2, capsules; 3, ragdolls; and 4, a ramp
## that capsules take in place of the stairs.
extends Node3D

const Fighter := preload("fighter.gd")
const FIGHTER: PackedScene = preload("fighter.tscn")
const STEP: Vector2 = Vector2(0.32, 0.16)
const STEP_COUNT: int = 12
const STAIRS_WIDTH: float = 7.0
## Where the stairs leave the terrace.
const EDGE: float = -4.0
const CRATE_SIZE: float = 0.6

var _strollers: Array[Fighter] = []


func _ready() -> void:
	var low: float = -STEP.y * STEP_COUNT
	_add_box(StaticBody3D.new(), Vector3(60, 1, 60), Vector3(0, low - 0.5, 0), Color(0.36, 0.42, 0.36))
	_add_box(StaticBody3D.new(), Vector3(14, -low, 14), Vector3(0, low / 2, EDGE + 7), Color(0.6, 0.56, 0.5))
	for i: int in range(1, STEP_COUNT):
		var size: Vector3 = Vector3(STAIRS_WIDTH, -low - STEP.y * i, STEP.x)
		_add_box(StaticBody3D.new(), size, Vector3(0, low + size.y / 2, EDGE - STEP.x * (i - 0.5)), Color(0.6, 0.56, 0.5).darkened(0.12 * (i % 2)))
	_add_ramp()
	for i: int in 12:
		var row: int = [0, 0, 0, 1, 1, 2][i % 6]
		var across: float = [-1, 0, 1, -0.5, 0.5, 0][i % 6] * CRATE_SIZE * 1.1
		var pile: Vector3 = Vector3(4.5, 0, -2.5) if i < 6 else Vector3(-1, low, EDGE - 5)
		add_crate(pile + Vector3(across, (row + 0.5) * CRATE_SIZE, 0), Vector3.ZERO, 6.0)
	for i: int in 5:
		_add_fighter(Vector3(1.2 * (i - 2), 0, EDGE + 0.5), i)
	for i: int in 24:
		_strollers.append(_add_fighter(Vector3(0, low, -17) + Vector3.RIGHT.rotated(Vector3.UP, i * 2.4) * (2.0 + 0.2 * i), i))


func _physics_process(_delta: float) -> void:
	for stroller: Fighter in _strollers:
		var outward: Vector3 = (stroller.position - Vector3(0, 0, -17)) * Vector3(1, 0, 1)
		stroller.wish = (outward.cross(Vector3.UP) - outward * maxf(outward.length() - 7.0, 0.0)).normalized() * Fighter.WALK_SPEED


func add_crate(at: Vector3, velocity: Vector3, mass: float = 20.0) -> void:
	var crate: RigidBody3D = RigidBody3D.new()
	crate.mass = mass
	crate.collision_mask = 5
	crate.linear_velocity = velocity
	_add_box(crate, Vector3.ONE * CRATE_SIZE, at, Color(0.66, 0.45, 0.24))


func _add_fighter(at: Vector3, index: int) -> Fighter:
	var fighter: Fighter = FIGHTER.instantiate()
	fighter.position = at
	fighter.color = Color.from_hsv(fmod(index * 0.13, 1.0), 0.45, 0.85)
	add_child(fighter, true)
	return fighter


func _add_ramp() -> void:
	var slope: Vector3 = Vector3(0, -STEP.y, -STEP.x) * STEP_COUNT
	var ramp: StaticBody3D = StaticBody3D.new()
	ramp.collision_layer = 8
	ramp.basis = Basis.looking_at(slope)
	_add_box(ramp, Vector3(STAIRS_WIDTH, 0.2, slope.length()), Vector3(0, 0, EDGE) + slope / 2 - ramp.basis.y * 0.1, Color.TRANSPARENT)
	ramp.hide()


func _add_box(body: PhysicsBody3D, size: Vector3, at: Vector3, color: Color) -> void:
	var shape: BoxShape3D = BoxShape3D.new()
	shape.size = size
	var collider: CollisionShape3D = CollisionShape3D.new()
	collider.shape = shape
	var material: StandardMaterial3D = StandardMaterial3D.new()
	material.albedo_color = color
	var mesh: BoxMesh = BoxMesh.new()
	mesh.size = size
	mesh.material = material
	var instance: MeshInstance3D = MeshInstance3D.new()
	instance.mesh = mesh
	body.add_child(collider)
	body.add_child(instance)
	body.position = at
	add_child(body)
