# Each goal installs what it lacks (scripts/setup) and then runs CMake. See docs/building.md.
BUILD ?= build
CMAKE_FLAGS ?=
CTEST_FLAGS ?=
export CMAKE_GENERATOR ?= Ninja

.PHONY: all demo test studio package docs abi godot test-godot bench-godot web package-web test-web clean

# The optional parts are built whenever what they need is there, so that goals can share one build folder.
has = $$(pkg-config --exists $(1) && echo ON || echo OFF)
define configure
@scripts/setup $(1)
@cmake -B $(BUILD) --log-level=WARNING $(CMAKE_FLAGS) \
	-DFLINCH_BUILD_JOLT=$$(scripts/setup --has-jolt && echo ON || echo OFF) \
	-DFLINCH_BUILD_ODE=$(call has,ode) -DFLINCH_BUILD_TESTS=$(call has,cmocka) \
	-DFLINCH_BUILD_STUDIO=$(call has,sdl2 imgui fontconfig x11) -DFLINCH_BUILD_EXAMPLES=$(call has,sdl2 ode)
endef

all:
	$(call configure,package)
	cmake --build $(BUILD)

demo studio:
	$(call configure,$@)
	cmake --build $(BUILD) --target flinch_command
	$(BUILD)/flinch $@

test:
	$(call configure,test)
	cmake --build $(BUILD)
	ctest --test-dir $(BUILD) --output-on-failure --no-tests=error --parallel $$(nproc) $(CTEST_FLAGS)

godot:
	$(call configure,godot)
	cmake --build $(BUILD) --target flinch_command
	bindings/godot/build $(BUILD) $(CMAKE_FLAGS)

test-godot: godot
	bindings/godot/tests/run $(BUILD)

bench-godot: godot
	bindings/godot/tests/run $(BUILD) bench

package: all
	cd $(BUILD) && cpack

web:
	@scripts/setup web
	bindings/web/scripts/build $(BUILD)/web $(CMAKE_FLAGS)
	cd bindings/web && npx vite preview --outDir $(abspath $(BUILD))/web/playground

package-web:
	@scripts/setup web
	bindings/web/scripts/build $(BUILD)/web $(CMAKE_FLAGS)
	npm pack --silent --pack-destination $(BUILD) ./bindings/web

# The command makes the tests' characters, and reads the playground's profile. Node 20 can crash in a fast call to WASI.
test-web:
	$(call configure,test-web)
	cmake --build $(BUILD) --target flinch_command
	bindings/web/scripts/build $(BUILD)/web $(CMAKE_FLAGS)
	cmake --build $(BUILD)/web/wasm --target core.wasm conformance.wasm
	FLINCH_BUILD=$(abspath $(BUILD)) node --no-warnings --no-turbo-fast-api-calls --test --test-reporter=spec bindings/web/tests/*.test.mjs

docs:
	@scripts/setup docs
	@mkdir -p $(BUILD)
	FLINCH_REFERENCE=$(BUILD)/reference doxygen docs/Doxyfile
	@echo "The API reference is in $(BUILD)/reference/index.html"

abi:
	@scripts/setup abi
	.ci/stages/abi --record

clean:
	rm -rf $(BUILD) build-ci
