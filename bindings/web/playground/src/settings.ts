/** What survives a reload. */
const KEY = 'flinch-playground';

function restore(): Map<string, unknown> {
    try {
        return new Map(Object.entries(JSON.parse(localStorage.getItem(KEY) ?? '{}') as object));
    } catch {
        return new Map(); // damaged, or storage is blocked
    }
}

const values = restore();

export function recall<T extends string | number | boolean>(name: string, otherwise: T): T {
    return typeof values.get(name) === typeof otherwise ? values.get(name) as T : otherwise;
}

export function remember(name: string, value: string | number | boolean): void {
    values.set(name, value);
    try {
        localStorage.setItem(KEY, JSON.stringify(Object.fromEntries(values)));
    } catch {
        // With storage blocked, settings last for this visit.
    }
}
