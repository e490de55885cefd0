## Runs some files of tests: SUITES="reactions frames" godot --headless --fixed-fps 60 --script tests/main.gd
extends SceneTree

const Suite := preload("suite.gd")


func _init() -> void:
	_run.call_deferred()


func _run() -> void:
	var passed := 0
	var failed := 0
	for file in OS.get_environment("SUITES").split(" "):
		var script: GDScript = load("res://tests/%s_test.gd" % file)
		for method in script.get_script_method_list():
			if not method.name.begins_with("test_"):
				continue
			var suite: Suite = script.new()
			suite.tree = self
			suite.yard = Suite.Yard.new()
			root.add_child(suite.yard)
			await suite.frames(2)
			await suite.call(method.name)
			suite.check(suite.checks > 0, "it checked nothing")
			suite.yard.free()
			for failure in suite.failures:
				printerr("FAILED %s: %s" % [method.name, failure])
			failed += signi(suite.failures.size())
			passed += 1 - signi(suite.failures.size())
	print("%d passed, %d failed" % [passed, failed])
	quit(1 if failed or not passed else 0)
