// node generate.mjs EXPORTS CORE_EXPORTS COOKED_EXPORTS writes src/generated, and the linker's lists of what the TypeScript calls.
import {mkdirSync, readdirSync, readFileSync, writeFileSync} from 'node:fs';
import {join} from 'node:path';

import {generateC} from './generate_c.mjs';

const web = join(import.meta.dirname, '..'), root = join(web, '../..');
/** What is not in the core, and what else the module for cooked files leaves out. */
const BUILDERS = /flinch_(web_model|mannequin|profile_fields|field_|web_choice)/, RIGGING = /flinch_rig_(create|destroy)/;

/**
 * @typedef {object} Schema
 * @property {string | string[]} [type]
 * @property {string} [description]
 * @property {string[]} [enum]
 * @property {string[]} [required]
 * @property {Schema | Schema[]} [items]
 * @property {Record<string, Schema>} [properties]
 * @property {Schema} [additionalProperties]
 */

/** @type {(schema: Schema) => string} */
function typeOf(schema) {
    if (schema.enum) return schema.enum.map(name => `'${name}'`).join(' | ');
    if (Array.isArray(schema.items)) return `[${schema.items.map(typeOf).join(', ')}]`;
    if (schema.items) return `(${typeOf(schema.items)})[]`;
    if (schema.additionalProperties) return `Record<string, ${typeOf(schema.additionalProperties)}>`;
    if (!schema.properties) return [schema.type].flat().join(' | ').replace('integer', 'number');
    const members = Object.entries(schema.properties).map(([key, part]) =>
        `/** ${part.description ?? key} */\n${key}${schema.required?.includes(key) ? '' : '?'}: ${typeOf(part)};\n`);
    return `{\n${members.join('')}}`;
}

/**
 * The dent function without its uniform block, which src/draw/dents.ts reads from the bone texture.
 * @type {(source: string) => string}
 */
function withoutBlock(source) {
    /** @type {[RegExp, string][]} */
    const edits = [
        [/ *\/\/.*/g, ''],
        [/^[^]*?(?=struct FlinchDentShape)/, ''],
        [/#ifdef VULKAN[^]*?\};/, '#include <flinch_dent_data>'],
        [/mat4 flinch_dent_masks\([^]*?\n\}/, ''],
        [/flinch_dent_header\.x/g, 'flinch_dent_count()'],
        [/flinch_dent_shapes\[i\]/g, 'flinch_dent_shape(i)'],
        [/\n\s*/g, '\n'],
    ];
    return edits.reduce((text, [pattern, replacement]) => {
        if (text.search(pattern) < 0) throw new Error(`flinch_dent.glsl no longer has ${pattern}`);
        return text.replace(pattern, replacement);
    }, source);
}

/** @type {(name: string, text: string) => void} */
function write(name, text) {
    mkdirSync(join(web, 'src/generated'), {recursive: true});
    writeFileSync(join(web, 'src/generated', name), `// Written by scripts/generate.mjs.\n${text}\n`);
}

const sources = readdirSync(join(web, 'src'), {recursive: true, encoding: 'utf8'})
    .filter(name => name.endsWith('.ts') && !name.startsWith('generated'))
    .map(name => readFileSync(join(web, 'src', name), 'utf8'));
const used = new Set(sources.join('\n').match(/(?<=\bc\.)\w+/g));
const {text, functions} = generateC(join(web, 'native/web.h'), ['include', 'src', 'io', 'app'].map(f => join(root, f)), used);
write('c.ts', text);
const flags = functions.map(name => `-Wl,--export=${name}\n`);
writeFileSync(process.argv[2], flags.join(''));
const core = flags.filter(flag => !BUILDERS.test(flag));
writeFileSync(process.argv[3], core.join(''));
writeFileSync(process.argv[4], core.filter(flag => !RIGGING.test(flag)).join(''));

const shader = withoutBlock(readFileSync(join(root, 'shaders/flinch_dent.glsl'), 'utf8'));
write('dent_glsl.ts', `export const dentSource: string = ${JSON.stringify(shader)};`);
const schema = JSON.parse(readFileSync(join(root, 'schemas/profile.schema.json'), 'utf8'));
write('profile.ts', `/** A profile, as its JSON file has it. */\nexport interface Profile ${typeOf(schema)}`);
