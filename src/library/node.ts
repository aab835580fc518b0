import { nodeHost } from '../node';
import { libraryOn } from './library';

// The bundle is in dist/library, and SPIN in dist/spin. One host serves all calls, so that its engines stay warm.
const host = nodeHost(new URL(/* @vite-ignore */ '../spin/', import.meta.url));

export const { check, open } = libraryOn(() => host);
