/** Whether keys and pastes on this target are its own business. */
export function isTextEntry(target: EventTarget | null): boolean {
  const selector = 'input:not([type=file], [type=checkbox]), textarea, select, [contenteditable=true]';
  return target instanceof Element && target.closest(selector) !== null;
}
