/** The one file of SPIN's folder with a fixed name. Every other name holds a hash of the contents. */
export const MANIFEST = 'manifest.json';

export type Manifest =
  | { available: false }
  | {
      available: true;
      /** A hash of everything that the folder was built from. */
      stamp: string;
      /** The compiler's ES module. */
      script: string;
      /** Each file is gzipped, then cut into pieces. `size` counts the compressed bytes. */
      files: Record<string, { pieces: string[]; size: number }>;
    };

export const HOW_TO_ADD_SPIN =
  'SPIN is not part of this build. To add it, set SPIN_SOURCE to a folder with the source of SPIN 6.5.2 ' +
  '(on Debian it is fetched for you) and run `npm run build`.';
