## Writes api.h and api.c: a C function for each of Godot's methods that the sources name, as in
## Skeleton3D_get_bone_count, and a macro for each constant, as in Node_NOTIFICATION_READY.
##
##     godot --headless --script generate_api.gd -- extension_api.json OUT_FOLDER SOURCE...
extends SceneTree

## By Godot's type: the C type. These are passed as they are.
const PLAIN: Dictionary[String, String] = {
	"bool": "bool",
	"int": "int64_t",
	"float": "double",
	"Vector3": "vec3",
	"Quaternion": "quat",
	"AABB": "gd_aabb",
	"Color": "gd_color",
	"RID": "gd_rid",
	"Object": "gd_object",
	"Variant": "gd_variant",
}
## These are UTF-8 in C.
const TEXT: Array[String] = ["String", "StringName", "NodePath"]
## A basis is a transform's first part.
const MATRICES: Array[String] = ["Transform3D", "Basis"]

var _classes: Dictionary[String, Dictionary] = {}
var _singletons: Array[String] = []
var _header: String = '#include "gd/gd.h"\n\n'
var _source: String = '#include "api.h"\n'


func _init() -> void:
	var arguments: PackedStringArray = OS.get_cmdline_user_args()
	var api: Dictionary = JSON.parse_string(FileAccess.get_file_as_string(arguments[0]))
	for entry: Dictionary in api.classes + api.builtin_classes:
		_classes[entry.name] = entry
	_classes["Global"] = {"enums": api.global_enums}
	for entry: Dictionary in api.singletons:
		_singletons.append(entry.name)

	var names: Dictionary[String, RegExMatch] = {}
	var pattern: RegEx = RegEx.create_from_string("\\b([A-Z][A-Za-z0-9]*)_(\\w+)")
	for path: String in arguments.slice(2):
		for found: RegExMatch in pattern.search_all(FileAccess.get_file_as_string(path)):
			names[found.get_string()] = found
	names.sort()
	for found: RegExMatch in names.values():
		if _classes.has(found.get_string(1)):
			_add_member(found.get_string(1), found.get_string(2))
	_write(arguments[1] + "/api.h", "#pragma once\n" + _header)
	_write(arguments[1] + "/api.c", _source)
	quit()


## A file that would not change is left alone, so that one edit does not rebuild everything.
func _write(path: String, text: String) -> void:
	if not FileAccess.file_exists(path) or FileAccess.get_file_as_string(path) != text:
		FileAccess.open(path, FileAccess.WRITE).store_string(text)


func _add_member(owner: String, member: String) -> void:
	var constants: Array = _classes[owner].get("constants", []).duplicate()
	for list: Dictionary in _classes[owner].get("enums", []):
		constants.append_array(list["values"])
	for constant: Dictionary in constants:
		if constant.name == member:
			_header += "#define %s_%s %d\n" % [owner, member, constant.value]
	for method: Dictionary in _classes[owner].get("methods", []):
		if method.name == member:
			_add_method(owner, method)


func _is_class(type: String) -> bool:
	return _classes.get(type, {}).has("api_type")


## One of PLAIN, TEXT or MATRICES, or a container.
func _kind_of(type: String) -> String:
	if type.begins_with("enum::") or type.begins_with("bitfield::"):
		return "int"
	if type.begins_with("typedarray::"):
		return "Array"
	return "Object" if _is_class(type) else type


func _c_type(kind: String) -> String:
	if kind in TEXT:
		return "const char *"
	if kind in MATRICES:
		return "mat3x4"
	return PLAIN.get(kind, "gd_container *")


func _tag(kind: String) -> String:
	return "GD(%s)" % kind.to_snake_case().to_upper().replace("_32", "32").replace("_3", "3").replace("_64", "64")


func _pointer_to(kind: String, value: String) -> String:
	if kind in TEXT:
		return "gd_text(%s, %s)" % [_tag(kind), value]
	if kind in MATRICES:
		return "(gd_transform[]){gd_transform_of(&%s)}" % value
	return "&" + value if PLAIN.has(kind) else value


## The declaration of the result, the pointer to it, and the expression to return.
func _result(type: String) -> Array[String]:
	var kind: String = _kind_of(type)
	if kind == "":
		return ["", "NULL", ""]
	if kind in MATRICES:
		return ["gd_transform result = {0};", "&result", "gd_matrix_of(&result)"]
	if PLAIN.has(kind):
		var counted: bool = _classes.get(type, {}).get("is_refcounted", false)
		var value: String = "gd_adopt_reference(result)" if counted else "result"
		return ["%s result = {0};" % PLAIN[kind], "&result", "gd_adopt(result)" if kind == "Variant" else value]
	var converted: String = "gd_utf8(%s, result)" % _tag(kind) if kind in TEXT else "result"
	return ["gd_container *result = gd_cell(%s);" % _tag(kind), "result", converted]


func _add_method(owner: String, method: Dictionary) -> void:
	var parameters: PackedStringArray = []
	var pointers: PackedStringArray = []
	if owner not in _singletons:
		parameters.append("gd_object self" if _is_class(owner) else "gd_container *self")
	for argument: Dictionary in method.get("arguments", []):
		var kind: String = _kind_of(argument.type)
		parameters.append("%s in_%s" % [_c_type(kind), argument.name])
		pointers.append(_pointer_to(kind, "in_" + argument.name))
	var type: String = method.get("return_type", method.get("return_value", {}).get("type", ""))
	var result: Array[String] = _result(type)
	var head: String = "%s %s_%s(%s)" % [
		_c_type(_kind_of(type)) if type else "void", owner, method.name, ", ".join(parameters) if parameters else "void"
	]
	# A method that has changed keeps its old hashes, and one of those may be all that an older Godot knows.
	if method.has("hash_compatibility"):
		_header += "/* Changed in some version of Godot. */\n"
	_header += head + ";\n"

	var lookup: String = '"%s", %d' % [method.name, method.hash]
	var lines: PackedStringArray = [result[0], "const void *arguments[] = {%s};" % ", ".join(pointers + PackedStringArray(["NULL"]))]
	if owner in _singletons:
		lines.append('static gd_object self;\n    if (!self) self = gd_singleton("%s");' % owner)
	if _is_class(owner):
		lines.append('static GDExtensionMethodBindPtr bind;\n    if (!bind) bind = gd_bind("%s", %s);' % [owner, lookup])
		lines.append("gd.object_method_bind_ptrcall(bind, self, arguments, %s);" % result[1])
	else:
		lines.append("static GDExtensionPtrBuiltInMethod call;\n    if (!call) call = gd_builtin(%s, %s);" % [_tag(owner), lookup])
		lines.append("call(self, arguments, %s, %d);" % [result[1], pointers.size()])
	_source += "\n%s {\n    %s\n    return %s;\n}\n" % [head, "\n    ".join(lines), result[2]]
