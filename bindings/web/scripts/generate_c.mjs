// TypeScript for C's structs, functions and constants. clang gives their types, and works out every size, offset
// and value, so nothing here knows a layout.
import {execFileSync} from 'node:child_process';

/** @typedef {{kind: string, id: string, name?: string, type?: {qualType: string}, inner?: Declaration[]}} Declaration */
/** @typedef {{kind: 'scalar', view: string} | {kind: 'pointer', to: string} | {kind: 'struct', name: string} | {kind: 'bool' | 'array' | 'void'}} Type */
/** @typedef {{path: string, type: Type}} Field */

/** @type {Record<string, string>} */
const VIEWS = {
    'float': 'Float32', 'double': 'Float64', 'int': 'Int32', 'unsigned int': 'Uint32', 'unsigned long': 'Uint32',
    'unsigned short': 'Uint16', 'unsigned long long': 'BigUint64',
};

/** What a header declares. */
class Header {
    /** @type {Map<string, string>} */ typedefs = new Map();
    /** @type {Map<string, Declaration>} */ structs = new Map();
    /** @type {Map<string, Declaration>} */ functions = new Map();

    /** @param {string} path @param {string[]} folders */
    constructor(path, folders) {
        this.path = path;
        this.flags = ['--target=wasm32-wasi', '--sysroot=/usr', '-std=c17', '-xc', ...folders.map(folder => `-I${folder}`)];
        /** @type {Declaration[]} */
        const all = JSON.parse(this.compile('', '-fsyntax-only', '-Xclang', '-ast-dump=json')).inner;
        for (const found of all) {
            if (!found.name) continue;
            if (found.kind === 'TypedefDecl' && found.type) this.typedefs.set(found.name, found.type.qualType);
            if (found.kind === 'RecordDecl' && found.inner) this.structs.set(found.name, found);
            if (found.kind === 'FunctionDecl') this.functions.set(found.name, found);
        }
    }

    /** @param {string} code @param {...string} flags */
    compile(code, ...flags) {
        const input = `#include "${this.path}"\n${code}\n`;
        return execFileSync('clang', [...this.flags, ...flags, '-'], {input, encoding: 'utf8', maxBuffer: 1 << 29});
    }

    /** @param {string[]} expressions @returns {Map<string, number>} */
    evaluate(expressions) {
        const code = this.compile(`const int values[] = {${expressions.join(',\n')}};`, '-S', '-emit-llvm', '-o', '-');
        const values = /^@values = .*/m.exec(code)?.[0].match(/(?<=i32 )-?\d+/g) ?? [];
        if (values.length !== expressions.length) throw new Error('clang did not give every value');
        return new Map(expressions.map((expression, i) => [expression, Number(values[i])]));
    }

    /** @param {string} spelling @returns {Type} */
    resolve(spelling) {
        const name = spelling.replace(/\b(const|restrict)\b/g, '').trim();
        if (name.endsWith(']')) return {kind: 'array'};
        if (name.includes('*')) return {kind: 'pointer', to: name.replace(/ *\*$/, '')};
        if (name === 'void') return {kind: 'void'};
        if (name === '_Bool' || name === 'bool') return {kind: 'bool'};
        if (name.startsWith('enum ')) return {kind: 'scalar', view: 'Int32'};
        if (/^(struct|union) /.test(name)) return {kind: 'struct', name: name.replace(/^\w+ /, '')};
        if (name in VIEWS) return {kind: 'scalar', view: VIEWS[name]};
        const meaning = this.typedefs.get(name);
        if (!meaning) throw new Error(`no TypeScript for the C type "${spelling}"`);
        return this.resolve(meaning);
    }

    /** The members of a union with no name of its own are listed as `outer.inner`.
     * @param {Declaration | undefined} record @returns {Field[]} */
    fields(record) {
        return (record?.inner ?? []).flatMap((member, i, all) => {
            if (member.kind !== 'FieldDecl' || !member.name || !member.type || member.name === 'reserved') return [];
            if (!member.type.qualType.includes('unnamed')) return [{path: member.name, type: this.resolve(member.type.qualType)}];
            return this.fields(all[i - 1]).map(({path, type}) => ({path: `${member.name}.${path}`, type}));
        });
    }

    /** @param {string} name */
    signature(name) {
        const found = this.functions.get(name);
        const parameters = (found?.inner ?? []).filter(part => part.kind === 'ParmVarDecl');
        return {
            result: this.resolve(found?.type?.qualType.split('(')[0] ?? ''),
            parameters: parameters.map(parameter => this.resolve(parameter.type?.qualType ?? '')),
        };
    }
}

/** @type {(type: Type) => string} */
function valueType(type) {
    if (type.kind === 'struct') return type.name;
    if (type.kind === 'scalar') return type.view === 'BigUint64' ? 'bigint' : 'number';
    return {bool: 'boolean', void: 'void', pointer: 'Address', array: 'Address'}[type.kind];
}

/** @type {(header: Header, field: Field, offset: number) => string} */
function accessors(header, {path, type}, offset) {
    const name = path.replaceAll('.', '_'), at = `this.address + ${offset}`;
    /** @type {(get: string, set?: string, accepted?: string) => string} */
    const pair = (get, set, accepted = valueType(type)) => `    get ${name}(): ${valueType(type)} { return ${get}; }\n` +
        (set ? `    set ${name}(value: ${accepted}) { ${set}; }\n` : '');
    if (type.kind === 'array') return pair(at);
    if (type.kind === 'bool') return pair(`view().getUint8(${at}) !== 0`, `view().setUint8(${at}, +value)`);
    if (type.kind !== 'struct') {
        const view = type.kind === 'scalar' ? type.view : 'Uint32';
        return pair(`view().get${view}(${at}, true)`, `view().set${view}(${at}, value, true)`);
    }
    // A vector is set from anything of its shape, such as three.js's own.
    const parts = header.fields(header.structs.get(type.name));
    if (parts.length > 4 || parts.some(part => part.type.kind !== 'scalar')) return pair(`new ${type.name}(${at})`);
    return pair(`new ${type.name}(${at})`,
        `const to = this.${name}; ${parts.map(part => `to.${part.path} = value.${part.path}`).join('; ')}`,
        `{${parts.map(part => `readonly ${part.path}: ${valueType(part.type)}`).join('; ')}}`);
}

/**
 * A struct is passed as its address, and one that is returned is written to a first argument.
 * @type {(header: Header, name: string, structs: Set<string>) => string}
 */
function wrapper(header, name, structs) {
    const {result, parameters} = header.signature(name);
    const passed = (result.kind === 'struct' ? [result, ...parameters] : parameters).map((type, i) => {
        const target = type.kind === 'pointer' ? header.typedefs.get(type.to)?.replace(/^struct /, '') ?? '' : '';
        const struct = structs.has(target) ? target : header.typedefs.get(target)?.replace(/^struct /, '') ?? '';
        if (structs.has(struct)) return [`a${i}: ${struct} | Address`, `addressOf(a${i})`];
        return [`a${i}: ${valueType(type)}`, type.kind === 'struct' ? `a${i}.address` : type.kind === 'bool' ? `+a${i}` : `a${i}`];
    });
    const call = `wasm.${name}(${passed.map(([, argument]) => argument).join(', ')})`;
    const body = {
        struct: `${call}; return a0`, void: call, bool: `return ${call} !== 0`, pointer: `return (${call} as number) >>> 0`,
        scalar: `return ${call} as ${valueType(result)}`, array: '',
    }[result.kind];
    return `export function ${name}(${passed.map(([declared]) => declared).join(', ')}): ${valueType(result)} { ${body}; }\n`;
}

/**
 * Describes the `used` names, and the structs that those need.
 * @type {(path: string, folders: string[], used: Set<string>) => {text: string, functions: string[]}}
 */
export function generateC(path, folders, used) {
    const header = new Header(path, folders), names = [...used].sort();
    const functions = names.filter(name => header.functions.has(name));
    const constants = names.filter(name => /^[A-Z]/.test(name));
    const structs = new Set(names.filter(name => header.structs.has(name)));
    /** @type {(type: Type) => unknown} */
    const need = type => type.kind === 'struct' && structs.add(type.name);
    for (const {result, parameters} of functions.map(name => header.signature(name))) [result, ...parameters].forEach(need);
    for (const name of structs) header.fields(header.structs.get(name)).forEach(field => need(field.type));

    const layouts = [...structs].map(name => ({name, fields: header.fields(header.structs.get(name))}));
    const values = header.evaluate([...constants, ...layouts.flatMap(({name, fields}) =>
        [`sizeof(${name})`, ...fields.map(field => `offsetof(${name}, ${field.path})`)])]);
    const classes = layouts.map(({name, fields}) => `export class ${name} {
    static readonly size: number = ${values.get(`sizeof(${name})`)};
    declare readonly address: Address;
    constructor(address: Address) { this.address = address; }
${fields.map(field => accessors(header, field, values.get(`offsetof(${name}, ${field.path})`) ?? NaN)).join('')}}\n`);
    const text = ['import {type Address, addressOf, view, wasm} from \'../core/memory.js\';\n',
        ...constants.map(name => `export const ${name}: number = ${values.get(name)};\n`),
        ...classes, ...functions.map(name => wrapper(header, name, structs))].join('');
    return {text, functions};
}
