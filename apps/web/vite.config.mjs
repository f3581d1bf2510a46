import { defineConfig } from 'vite';

export default defineConfig({
  resolve: { tsconfigPaths: true },
  logLevel: 'warn',
  build: {
    outDir: '../../dist/apps/web',
    emptyOutDir: true,
    // The content security policy allows files from this origin, and nothing inline.
    assetsInlineLimit: 0,
    reportCompressedSize: false,
    chunkSizeWarningLimit: 800,
    // Libraries mark their modules "use client" for server rendering, which this app does not use.
    rolldownOptions: { onLog: (level, log, report) => log.code !== 'MODULE_LEVEL_DIRECTIVE' && report(level, log) },
  },
});
