/** The character in the middle, and the crowd, which share a rig. */
import {FlinchCharacter, type FlinchRig, type FlinchWorld} from 'flinch-three';
import {Box3, type Object3D, Vector3} from 'three';

/** x and z, clear of the scenery, and of the camera's view of the middle. */
const CROWD = [[-1.3, 0.3], [1.4, -0.3], [-0.9, -1.3], [0.4, -1.4], [-2.2, -1.3], [1.9, -1.5], [3, -0.6], [-1.7, -2.6], [-0.3, -2.7],
    [0.3, -4], [3.4, -1.8], [2.7, 0.8], [-1.7, 1.6], [4.2, -0.2]];

/** A person who is far from a person's size is brought to it, and any other creature to what fits the level. */
function fitted(character: FlinchCharacter): FlinchCharacter {
    character.updateMatrixWorld();
    const {height, rig} = character, size = Math.max(...new Box3().setFromObject(character, true).getSize(new Vector3()));
    if (rig.humanoid ? height < 1 || height > 2.2 : size < 0.8 || size > 2.8) character.scale.multiplyScalar(rig.humanoid ? 1.8 / height : 2.2 / size);
    return character;
}

export class Actors {
    hero: FlinchCharacter;
    #crowd: FlinchCharacter[] = [];
    #heart: Object3D;
    /** From its heart to half its height, as it stands. */
    #middle = 0;

    constructor(readonly world: FlinchWorld, readonly scene: Object3D, rig: FlinchRig) {
        this.hero = this.#stand(fitted(new FlinchCharacter(world, rig)), 0, 0);
        this.#heart = this.#findHeart();
    }

    /** The middle of the hero's trunk, wherever that is. */
    get heart(): Vector3 {
        return this.#heart.getWorldPosition(new Vector3());
    }

    /** What the camera looks at. */
    get focus(): Vector3 {
        const {heart} = this;
        return heart.setY(Math.max(heart.y + this.#middle, 0.5));
    }

    /** The old rig is disposed of only if the new one works. */
    replace(rig: FlinchRig): void {
        const hero = this.#stand(fitted(new FlinchCharacter(this.world, rig)), 0, 0), crowded = this.#crowd.length > 0;
        this.hero.rig.dispose();
        this.hero = hero;
        this.#heart = this.#findHeart();
        this.setCrowd(crowded);
    }

    setCrowd(wanted: boolean): void {
        for (const extra of this.#crowd) extra.dispose();
        this.#crowd = (wanted ? CROWD : []).map(([x, z], i) => this.#stand(this.hero.clone(), x, z, Math.sin(7 * i)));
    }

    reset(): void {
        this.#stand(this.hero, 0, 0);
        this.setCrowd(this.#crowd.length > 0);
    }

    #stand(character: FlinchCharacter, x: number, z: number, turn = 0): FlinchCharacter {
        const {forward, humanoid} = character.rig;
        character.position.set(x, 0, z);
        character.rotation.set(0, turn + (humanoid ? 0.1 : -0.6) - Math.atan2(forward.x, forward.z), 0);
        character.reset();
        character.traverse(object => object.castShadow = object.receiveShadow = true);
        this.scene.add(character);
        return character;
    }

    #findHeart(): Object3D {
        const {roles, bodies = {}} = this.hero.rig.getProfile();
        const heart = this.hero.getBone(roles?.chest ?? roles?.spine ?? Object.keys(bodies)[0]);
        this.#middle = this.hero.height / 2 - heart.getWorldPosition(new Vector3()).y;
        return heart;
    }
}
