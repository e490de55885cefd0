// Puts each GLB given through Khronos's validator, and fails on any error or warning.
import {readFile} from 'node:fs/promises';
import validator from 'gltf-validator';

/** @typedef {{code: string, message: string, severity: number, pointer?: string}} Issue */
const WARNING = 1;

/**
 * @param {string} path
 * @returns {Promise<Issue[]>}
 */
async function findFaults(path) {
    const report = await validator.validateBytes(new Uint8Array(await readFile(path)), {maxIssues: 0});
    return report.issues.messages.filter((/** @type {Issue} */ issue) => issue.severity <= WARNING);
}

const paths = process.argv.slice(2);
let valid = 0;
for (const path of paths) {
    const faults = await findFaults(path);
    for (const fault of faults.slice(0, 10))
        console.error(`${path}: ${fault.pointer ?? ''}: ${fault.code}: ${fault.message}`);
    valid += faults.length === 0 ? 1 : 0;
}
console.log(`${valid} of ${paths.length} files are valid`);
process.exitCode = valid > 0 && valid === paths.length ? 0 : 1;
