/** Without the fragment, which holds a link. */
export const pageAddress = (): string => location.pathname + location.search;

export const isEmbedded = (): boolean => /[?&]embed\b/.test(location.search);
