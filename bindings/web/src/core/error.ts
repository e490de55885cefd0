import * as c from '../generated/c.js';
import {textAt} from './memory.js';

/** Whatever Flinch refuses. The call that throws it has changed nothing. */
export class FlinchError extends Error {
    override readonly name = 'FlinchError';

    /** @param status The C library's name for the kind of cause, such as `bad_file` or `unknown_joint`. */
    constructor(readonly status: string, message: string, options?: ErrorOptions) {
        super(message, options);
    }
}

/** @internal */
export function check(status: number, error?: c.flinch_error): void {
    if (status === c.FLINCH_OK) return;
    const name = textAt(c.flinch_status_name(status));
    throw new FlinchError(name, error?.status === status ? textAt(error.message) : name.replaceAll('_', ' '));
}
