/** The page's own elements. Whatever comes from a file goes in as text. */

export function element<T extends Element>(id: string, type: new () => T): T {
    const found = document.getElementById(id);
    if (!(found instanceof type)) throw new Error(`the page has no #${id}`);
    return found;
}

export function causeOf(error: unknown): string {
    return (error instanceof Error ? error.message : String(error)).replace(/^THREE\.\w+: /, '').replace(/\.$/, '');
}

let timer = 0;

export function say(text: string, kind: 'note' | 'error' = 'note'): void {
    const message = element('message', HTMLElement);
    Object.assign(message, {textContent: text, className: kind, hidden: false});
    clearTimeout(timer);
    timer = window.setTimeout(() => message.hidden = true, kind === 'error' ? 12000 : 6000);
}

/** Lets the page show what it has been told, before a long piece of work. */
export function painted(): Promise<void> {
    return new Promise(resolve => setTimeout(resolve, 30));
}
