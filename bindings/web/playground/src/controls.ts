/** The page's buttons, and files that are dropped on it. */
import {element} from './page.js';
import {recall, remember} from './settings.js';
import {HINTS, type ToolName} from './tools.js';

export function onClick(id: string, action: () => void): void {
    element(id, HTMLButtonElement).addEventListener('click', action);
}

/** A button that stays on or off. `apply` is called now too. */
export function onToggle(id: string, apply: (on: boolean) => void, attribute = 'aria-pressed'): void {
    const set = (on: boolean): void => {
        element(id, HTMLButtonElement).setAttribute(attribute, String(on));
        remember(id, on);
        apply(on);
    };
    set(recall<boolean>(id, false));
    onClick(id, () => {
        set(!recall<boolean>(id, false));
    });
}

/** Gives a function that says which tool is chosen. */
export function makeToolChoice(): () => ToolName {
    const buttons = [...document.querySelectorAll<HTMLElement>('[data-tool]')];
    const chosen = (): ToolName => Object.hasOwn(HINTS, recall('tool', '')) ? recall<ToolName>('tool', 'hit') : 'hit';
    const show = (): void => {
        for (const button of buttons) button.setAttribute('aria-pressed', String(button.dataset.tool === chosen()));
        element('hint', HTMLElement).textContent = HINTS[chosen()].replace('Click', matchMedia('(pointer: coarse)').matches ? 'Tap' : 'Click');
    };
    for (const button of buttons) button.addEventListener('click', () => {
        remember('tool', button.dataset.tool ?? '');
        show();
    });
    show();
    return chosen;
}

/** Each button has its key in `aria-keyshortcuts`. */
export function addShortcuts(): void {
    addEventListener('keydown', event => {
        if (event.ctrlKey || event.metaKey || event.altKey || event.repeat || event.target instanceof HTMLSelectElement) return;
        const key = event.key === 'Escape' && !element('panel', HTMLElement).hidden ? 'T' : event.key.toUpperCase();
        [...document.querySelectorAll('button')].find(button => button.getAttribute('aria-keyshortcuts') === key)?.click();
    });
    // After a click, Space uses the tool, and does not press that button again.
    addEventListener('click', ({detail, target}) => {
        if (detail > 0 && target instanceof Element) target.closest('button')?.blur();
    });
}

export function onFiles(take: (files: File[]) => void): void {
    const input = element('file', HTMLInputElement), zone = element('drop', HTMLElement);
    const give = (files?: FileList | null): void => {
        if (files?.length) take([...files]);
    };
    onClick('open', () => {
        input.click();
    });
    input.addEventListener('change', () => {
        give(input.files);
        input.value = '';
    });
    addEventListener('dragover', event => {
        event.preventDefault();
        zone.hidden = false;
    });
    addEventListener('dragleave', event => zone.hidden ||= !event.relatedTarget);
    addEventListener('drop', event => {
        event.preventDefault();
        zone.hidden = true;
        give(event.dataTransfer?.files);
    });
}

export function download(name: string, text: string): void {
    const href = URL.createObjectURL(new Blob([text], {type: 'application/json'}));
    Object.assign(document.createElement('a'), {href, download: name}).click();
    URL.revokeObjectURL(href);
}
