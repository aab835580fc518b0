// What the core offers beside `index.ts` where there is Node.
export { nodeHost } from './engines/hosts/node';
