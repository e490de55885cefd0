import {BufferGeometry, Color, Float32BufferAttribute, LineBasicMaterial, LineSegments} from 'three';

import {withArena} from './core/arena.js';
import {callbacks} from './core/callbacks.js';
import * as c from './generated/c.js';
import type {FlinchWorld} from './world.js';

export interface HelperParts {
    skeleton?: boolean;
    /** From blue where the animation shows, to red where physics does. */
    bodies?: boolean;
    limits?: boolean;
    /** Each dent's normal and ring. */
    contacts?: boolean;
    /** The standing capsule. */
    capsule?: boolean;
    /** Where a stagger's feet will land. */
    steps?: boolean;
}

/** Lines that show what Flinch is doing. Add it beside the characters, and `update` it after the world. */
export class FlinchHelper extends LineSegments<BufferGeometry, LineBasicMaterial> {
    constructor(readonly world: FlinchWorld, public parts: HelperParts = {bodies: true, steps: true}) {
        super(new BufferGeometry(), new LineBasicMaterial({vertexColors: true, depthTest: false, transparent: true, toneMapped: false}));
        this.frustumCulled = false;
    }

    update(): void {
        const positions: number[] = [], colors: number[] = [], color = new Color(), world = this.world.address;
        withArena(arena => {
            const def = arena.make(c.flinch_debug_draw_def);
            for (const part of ['skeleton', 'bodies', 'limits', 'contacts', 'capsule', 'steps'] as const) def[part] = this.parts[part] ?? false;
            def.user = def.address;
            c.flinch_web_set_line(def);
            callbacks.set(def.address, {
                line(from, to, hex) {
                    color.setHex(hex);
                    for (const {x, y, z} of [new c.flinch_dvec3(from), new c.flinch_dvec3(to)]) {
                        positions.push(x, y, z);
                        colors.push(color.r, color.g, color.b);
                    }
                },
            });
            const status = c.flinch_debug_draw(world, def);
            callbacks.delete(def.address);
            this.world.check(status);
        });
        const grows = !this.geometry.hasAttribute('position') || this.geometry.attributes.position.array.length < positions.length;
        if (grows) this.geometry.dispose();
        for (const [name, values] of [['position', positions], ['color', colors]] as const) {
            if (grows) this.geometry.setAttribute(name, new Float32BufferAttribute(2 * values.length, 3));
            this.geometry.attributes[name].array.set(values);
            this.geometry.attributes[name].needsUpdate = true;
        }
        this.geometry.setDrawRange(0, positions.length / 3);
    }

    override dispose(): void {
        this.geometry.dispose();
        this.material.dispose();
        super.dispose();
    }
}
