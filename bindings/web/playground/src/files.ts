/** From the files that someone drops to a rig. Nothing that a file names is fetched: only those that came with it are read. */
import {FlinchRig} from 'flinch-three';
import {LoadingManager, type Material, Mesh, type Object3D, Texture} from 'three';

const MOST_BYTES = 256 << 20;

/** What people hand over by mistake, by how it starts. */
const MISTAKES: [RegExp, string][] = [
    [/^$/, 'it is empty'],
    [/^version https:\/\/git-lfs/, 'it is a Git LFS pointer, not the model: run `git lfs pull`'],
    [/^PK/, 'it is a ZIP archive: unpack it'],
    [/^BLENDER/, 'it is a .blend file: export it from Blender as glTF'],
    [/^(.PNG|GIF8|.{6}(JFIF|Exif))/s, 'it is a picture, not a model'],
    [/^\s*</, 'it is a web page or XML, not a model'],
];

export interface Loaded {
    rig: FlinchRig;
    cooked: boolean;
    /** Files that it names, and that were not dropped with it. */
    missing: Set<string>;
    /** Frees what the loader made, once the rig is disposed of. */
    free(): void;
}

/** The model among several files, such as a .gltf with its buffers and textures. */
export function mainFile(files: File[]): File {
    return files.find(({name}) => /\.(glb|gltf|vrm|fbx|flinch)$/i.test(name)) ?? files[0];
}

function materialsOf(scene: Object3D): Material[] {
    const all: Material[] = [];
    scene.traverse(object => object instanceof Mesh && all.push(...[(object as Mesh).material].flat()));
    return all;
}

function texturesOf(material: Material): [string, Texture][] {
    return Object.entries(material).filter((entry): entry is [string, Texture] => entry[1] instanceof Texture);
}

function free(scene: Object3D): void {
    scene.traverse(object => {
        if (object instanceof Mesh) (object as Mesh).geometry.dispose();
    });
    for (const material of materialsOf(scene))
        for (const resource of [material, ...texturesOf(material).map(([, texture]) => texture)]) resource.dispose();
}

async function readGltf(bytes: ArrayBuffer, manager: LoadingManager): Promise<Parameters<typeof FlinchRig.from>[0]> {
    const [{GLTFLoader}, {DRACOLoader}, {MeshoptDecoder}] = await Promise.all([import('three/addons/loaders/GLTFLoader.js'),
        import('three/addons/loaders/DRACOLoader.js'), import('three/addons/libs/meshopt_decoder.module.js')]);
    const view = new DataView(bytes), draco = new DRACOLoader();
    if (view.byteLength >= 4 && view.getUint32(0) === 0x676c5446 && (view.byteLength < 12 || view.getUint32(8, true) > view.byteLength))
        throw new Error('it is cut short: the download or the export did not finish');
    try {
        return await new GLTFLoader(manager).setDRACOLoader(draco).setMeshoptDecoder(MeshoptDecoder).parseAsync(bytes, '');
    } finally {
        draco.dispose();
    }
}

async function readFbx(bytes: ArrayBuffer, manager: LoadingManager): Promise<Object3D> {
    const {FBXLoader} = await import('three/addons/loaders/FBXLoader.js');
    const textures = new Promise<void>(resolve => manager.onLoad = resolve);
    manager.itemStart('');
    const scene = new FBXLoader(manager).parse(bytes, '');
    manager.itemEnd('');
    await textures;
    // One that is missing would make its material black.
    for (const material of materialsOf(scene))
        for (const [key, texture] of texturesOf(material)) if (!texture.image) Object.assign(material, {[key]: null});
    scene.scale.multiplyScalar(Number(scene.userData.unitScaleFactor ?? 1) / 100);
    return scene;
}

export async function loadCharacter(files: File[]): Promise<Loaded> {
    const file = mainFile(files), missing = new Set<string>(), urls: string[] = [];
    if (file.size > MOST_BYTES) throw new Error(`it is over the limit of ${String(MOST_BYTES >> 20)} MB`);
    const bytes = await file.arrayBuffer(), start = new TextDecoder().decode(bytes.slice(0, 4096));
    if (start.startsWith('FLINCH', 1)) return {rig: await FlinchRig.fromCooked(bytes), cooked: true, missing, free: () => undefined};
    const read = /^\s*(glTF|\{)/.test(start) ? readGltf : /^Kaydara FBX|FBXHeaderExtension/.test(start) ? readFbx : undefined;
    if (!read) throw new Error(MISTAKES.find(([pattern]) => pattern.test(start))?.[1] ?? 'it is not a GLB, glTF, VRM, FBX or cooked file');
    const manager = new LoadingManager().setURLModifier(url => {
        if (/^(blob|data):/.test(url)) return url;
        const name = url.replace(/.*[/\\]/, ''), beside = files.find(other => [other.name, encodeURI(other.name)].includes(name));
        if (beside) return urls[urls.push(URL.createObjectURL(beside)) - 1];
        missing.add(name);
        return 'data:,';
    });
    try {
        const source = await read(bytes, manager), scene = 'scene' in source ? source.scene : source;
        if (!materialsOf(scene).length) throw new Error('it has no mesh: it may hold only animations');
        if (!scene.getObjectByProperty('isSkinnedMesh', true)) throw new Error('its mesh is not skinned: export it with its armature');
        return {rig: FlinchRig.from(source), cooked: false, missing, free: () => {
            free(scene);
        }};
    } catch (cause) {
        const buffer = [...missing].find(name => name.endsWith('.bin'));
        throw buffer ? new Error(`it needs ${buffer}: drop the two together`, {cause}) : cause;
    } finally {
        for (const url of urls) URL.revokeObjectURL(url);
    }
}
