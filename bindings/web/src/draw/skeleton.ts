import {DataTexture, FloatType, RGBAFormat, Skeleton} from 'three';

import * as c from '../generated/c.js';
import {writeMatrix} from '../model/objects.js';
import {DENTS_MARK} from './dents.js';
import type {Figure} from './figure.js';
import type {Skin} from './skins.js';

/**
 * A skeleton whose matrices come from C. Its bone texture has three.js's layout, and ends with the character's dents, so
 * characters need no materials or uniforms of their own.
 */
export class FigureSkeleton extends Skeleton {
    readonly #figure: Figure;
    readonly #skin: Skin;
    readonly #side: number;
    readonly #texels: Float32Array<ArrayBuffer>;
    #dents = 0;

    constructor(plain: Skeleton, figure: Figure, skin: Skin) {
        super(plain.bones, plain.boneInverses);
        this.#figure = figure;
        this.#skin = skin;
        this.#side = 4 * Math.ceil(Math.sqrt((skin.matricesLength + skin.dentsLength) / 4 + 1) / 4);
        this.boneMatrices = this.#texels = new Float32Array(4 * this.#side ** 2);
        this.#texels.set([0, skin.bitsLength / 4, 0, DENTS_MARK], this.#texels.length - 4);
    }

    override update(): void {
        const skin = this.#skin, texels = this.#texels, {character, joints} = this.#figure, header = texels.length - 4;
        writeMatrix(skin.toWorld, character.matrixWorld);
        c.flinch_web_bone_matrices(skin.data, joints, skin.toWorld, skin.output);
        texels.set(skin.matrices);
        const dents = c.flinch_web_dents(character.world.address, character.handle, skin.data, skin.output, skin.output + 4 * skin.bitsLength);
        // The header is far from the matrices, and a crowd waits on memory.
        if (dents !== this.#dents) texels[header] = this.#dents = dents;
        if (dents) {
            texels.set(skin.read(skin.dentsLength), header - skin.dentsLength);
            this.#figure.prepareMaterials();
        }
        if (this.boneTexture) this.boneTexture.needsUpdate = true;
    }

    override computeBoneTexture(): this {
        this.boneTexture = new DataTexture(this.#texels, this.#side, this.#side, RGBAFormat, FloatType);
        this.boneTexture.needsUpdate = true;
        return this;
    }
}
