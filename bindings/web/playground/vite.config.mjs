import {defineConfig} from 'vite';

// Relative addresses let the site be served from any folder. Nothing is inlined, since its policy allows no data: scripts.
export default defineConfig({base: './', build: {target: 'es2022', assetsInlineLimit: 0, chunkSizeWarningLimit: 2000}});
