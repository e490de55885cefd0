## What is drawn. These need a display.
extends "suite.gd"

const SHADER := "shader_type spatial; void fragment() { ALBEDO = vec3(0.9, 0.3, 0.1); }"


func _picture() -> Image:
	await frames(2)
	await RenderingServer.frame_post_draw
	return tree.root.get_texture().get_image()


func _share_changed(a: Image, b: Image) -> float:
	var count := 0
	for y in a.get_height():
		for x in a.get_width():
			var gap := a.get_pixel(x, y) - b.get_pixel(x, y)
			count += int(absf(gap.r) + absf(gap.g) + absf(gap.b) > 0.06)
	return float(count) / (a.get_width() * a.get_height())


func _portrait() -> FlinchModifier3D:
	var light := DirectionalLight3D.new()
	light.rotation_degrees = Vector3(-20, 55, 0)
	var camera := Camera3D.new()
	camera.position = Vector3(0, 1.3, 0.55)
	yard.add_child(light)
	yard.add_child(camera)
	var flinch := yard.add_character()
	flinch.auto_idle = false
	flinch.flinch_strength = 0
	flinch.wound_hold = 0
	return flinch


func test_a_dent_shows_on_the_games_material_and_goes() -> void:
	var flinch := _portrait()
	var twin := yard.add_character(Vector3(9, 0, 0))
	var instance: MeshInstance3D = model_of(flinch).find_children("*", "MeshInstance3D")[0]
	var mesh := instance.mesh
	var material := ShaderMaterial.new()
	material.shader = Shader.new()
	material.shader.code = SHADER
	instance.set_surface_override_material(0, material)
	var before := await _picture()

	twin.hit_bone("chest", F, 35)
	check_equal(_share_changed(before, await _picture()), 0.0, "what another's dent changes")
	flinch.dent_intensity = 0
	flinch.hit(Vector3(0, 1.3, 0.12), F, 10)
	flinch.hit_stop(0.15)
	await frames(3)
	check_equal(_share_changed(before, await _picture()), 0.0, "what a hit with no dent changes")
	flinch.dent_intensity = 1
	flinch.hit(Vector3(0, 1.3, 0.12), F, 35, FlinchModifier3D.TIER_FLINCH)
	flinch.hit_stop(0.15)
	await frames(3)
	var dented := await _picture()
	dented.save_png("res://dent.png")
	check_in(_share_changed(before, dented), 0.01, 0.3, "the share of the picture that a dent changes")
	var middle := dented.get_pixel(dented.get_width() * 6 / 10, dented.get_height() / 2)
	check(middle.r > 1.5 * middle.b, "the dented skin's colour is %s" % middle)
	check(instance.mesh == mesh, "the game's mesh was replaced")
	await wait(1)
	check_equal(_share_changed(before, await _picture()), 0.0, "what is left afterwards")


func test_bodies_are_drawn() -> void:
	var flinch := _portrait()
	var before := await _picture()
	flinch.draw_bodies = true
	check_in(_share_changed(before, await _picture()), 0.005, 0.3, "the share of the picture that they cover")
	flinch.draw_bodies = false
	check_equal(_share_changed(before, await _picture()), 0.0, "what is left afterwards")
