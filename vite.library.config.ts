import { defineConfig } from 'vite';
import { thirdPartyNotices } from './scripts/notices';

const notices = thirdPartyNotices('The counterplay library includes code from these packages.', []);

// Like the command, the library carries what it uses. Only the entry for Node reaches Node's modules.
export default defineConfig({
  publicDir: false,
  plugins: [notices.collect(), notices.emit],
  build: {
    lib: { entry: ['src/library/browser.ts', 'src/library/node.ts'], formats: ['es'] },
    outDir: 'dist/library',
    target: 'es2023',
    minify: false,
    reportCompressedSize: false,
    rolldownOptions: { external: /^node:/, output: { entryFileNames: '[name].js' } },
  },
});
