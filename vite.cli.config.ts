import { chmodSync } from 'node:fs';
import { defineConfig, type Plugin } from 'vite';
import { thirdPartyNotices } from './scripts/notices';

const notices = thirdPartyNotices('The counterplay command includes code from these packages.', []);

const executable: Plugin = {
  name: 'executable',
  writeBundle: () => chmodSync('dist/cli/counterplay.js', 0o755),
};

// The command carries its libraries with it, so that the installed package has no dependencies.
export default defineConfig({
  publicDir: false,
  plugins: [notices.collect(), notices.emit, executable],
  ssr: { noExternal: true },
  build: {
    ssr: 'src/cli/main.ts',
    outDir: 'dist/cli',
    target: 'node20',
    ssrEmitAssets: true,
    rolldownOptions: { output: { entryFileNames: 'counterplay.js', chunkFileNames: '[name]-[hash].js' } },
  },
});
