import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import { svelte } from '@sveltejs/vite-plugin-svelte';
import { defineConfig, type Plugin } from 'vite';
import { VitePWA } from 'vite-plugin-pwa';
import { thirdPartyNotices } from './scripts/notices';
import { spinAssets } from './wasm/spin/vite-plugin';

// Inline styles stay allowed because CodeMirror writes its own style sheet. They can load nothing from elsewhere.
const POLICY = [
  "default-src 'self'",
  "script-src 'self' 'wasm-unsafe-eval'",
  "style-src 'self' 'unsafe-inline'",
  "img-src 'self' data: blob:",
  "object-src 'none'",
  "base-uri 'none'",
  "form-action 'none'",
].join('; ');

/** A tag binds only the page, and a header its workers too. `_headers` asks for that on hosts that read it. */
const contentSecurityPolicy: Plugin = {
  name: 'content-security-policy',
  apply: 'build',
  transformIndexHtml: () => [
    {
      tag: 'meta',
      attrs: { 'http-equiv': 'Content-Security-Policy', content: POLICY },
      injectTo: 'head-prepend',
    },
  ],
  generateBundle() {
    this.emitFile({
      type: 'asset',
      fileName: '_headers',
      source: `/*\n  Content-Security-Policy: ${POLICY}\n`,
    });
  },
};

/** The page looks for a host's NuSMV here. An empty module tells it that there is none, without a failed request. */
const NUSMV = 'engines/nusmv.js';
const emptyNusmv: Plugin = {
  name: 'empty-nusmv',
  apply: 'build',
  generateBundle() {
    if (existsSync(`static/${NUSMV}`)) return;
    const source = '// Replace this file with a build of NuSMV to offer it as an engine.\nexport {};\n';
    this.emitFile({ type: 'asset', fileName: NUSMV, source });
  },
};

/** Most of these chunks runs as soon as it loads. The hint has V8 compile them off the main thread, as they arrive. */
const compileHints: Plugin = {
  name: 'compile-hints',
  apply: 'build',
  generateBundle: {
    // The hint must come first, and Vite puts its list of chunks there.
    order: 'post',
    handler(_options, bundle) {
      for (const chunk of Object.values(bundle))
        if (chunk.type === 'chunk' && ['index', 'workbench'].includes(chunk.name))
          chunk.code = `//# allFunctionsCalledOnLoad\n${chunk.code}`;
    },
  },
};

/** A worker learns of a chunk's imports only when it has arrived. With theirs listed too, one round trip gets them all. */
const hoistImports: Plugin = {
  name: 'hoist-imports',
  generateBundle(_options, bundle) {
    const importsOf = (file: string): string[] =>
      bundle[file]?.type === 'chunk' ? bundle[file].imports : [];
    for (const chunk of Object.values(bundle)) {
      if (chunk.type !== 'chunk') continue;
      const needed = new Set(chunk.imports);
      for (const file of needed) for (const next of importsOf(file)) needed.add(next);
      for (const file of needed)
        if (!chunk.imports.includes(file)) chunk.code += `\nimport './${basename(file)}';`;
    }
  },
};

const offline = VitePWA({
  injectRegister: false,
  manifest: {
    name: 'Counterplay',
    short_name: 'Counterplay',
    description: 'Check UML diagrams and SCXML charts in your browser',
    theme_color: '#4050d8',
    background_color: '#f7f8fa',
    icons: [{ src: 'icon.svg', sizes: 'any', type: 'image/svg+xml' }],
  },
  workbox: {
    globPatterns: ['*.{html,txt}', 'assets/**', 'examples/**', 'spin/manifest.json'],
    maximumFileSizeToCacheInBytes: 8 * 2 ** 20,
    ignoreURLParametersMatching: [/./],
    navigateFallback: null,
    clientsClaim: true,
    inlineWorkboxRuntime: true,
    // The large engines are kept only once they have been used. SPIN's files have their content in their names.
    runtimeCaching: [
      { urlPattern: /\/spin\/[^/]+$/, handler: 'CacheFirst', options: { cacheName: 'counterplay-spin' } },
      {
        urlPattern: /\/engines\/[^/]+$/,
        handler: 'NetworkFirst',
        options: { cacheName: 'counterplay-engines' },
      },
    ],
  },
});

const notices = thirdPartyNotices(
  [
    'Counterplay is under the MIT licence. This page includes the work of others, whose notices follow.',
    "Where SPIN is included, its licence is in spin/LICENSE.txt. SPIN's compiler is LLVM (Apache-2.0 with LLVM",
    'exceptions) with wasi-libc (Apache-2.0 with LLVM exceptions, or MIT), as packaged in @yowasp/clang.',
    'The source of elkjs (EPL-2.0) is at https://github.com/kieler/elkjs.',
  ].join('\n'),
  ['@fontsource-variable/inter', '@yowasp/clang', 'workbox-core'],
);

export default defineConfig({
  base: './',
  publicDir: 'static',
  appType: 'mpa',
  plugins: [
    svelte({ configFile: false }),
    spinAssets(),
    contentSecurityPolicy,
    emptyNusmv,
    compileHints,
    notices.collect(),
    notices.emit,
    offline,
  ],
  worker: { format: 'es', plugins: () => [notices.collect(), hoistImports] },
  build: {
    outDir: process.env.COUNTERPLAY_DIST ?? 'dist',
    emptyOutDir: true,
    // Older targets would have light-dark() rewritten, in a way that the theme switch cannot override.
    cssTarget: ['chrome123', 'firefox120', 'safari17.5'],
    assetsInlineLimit: 0,
    reportCompressedSize: false,
    chunkSizeWarningLimit: 4000,
    rolldownOptions: { checks: { bundlerTimings: false } },
  },
  preview: { headers: { 'Content-Security-Policy': POLICY } },
});
