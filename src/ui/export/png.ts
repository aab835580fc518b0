import type { Size } from '../../diagram/geometry';
import type { Sheet } from '../../export/sheet';

/** What every browser's canvas can hold. */
const LARGEST = { side: 16_000, area: 16_000_000 };

/** Twice the diagram's size, for sharp screens, or as much as a canvas holds. */
export function pngSize({ width, height }: Size): Size {
  const scale = Math.min(
    2,
    LARGEST.side / Math.max(width, height),
    Math.sqrt(LARGEST.area / (width * height)),
  );
  return { width: Math.max(1, Math.floor(width * scale)), height: Math.max(1, Math.floor(height * scale)) };
}

/** Needs a page: the browser does the painting. */
export async function pngFile(sheet: Sheet): Promise<Blob> {
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(sheet.svg)}`;
  await image.decode();
  const { width, height } = pngSize(sheet);
  const canvas = new OffscreenCanvas(width, height);
  canvas.getContext('2d')?.drawImage(image, 0, 0, width, height);
  return canvas.convertToBlob({ type: 'image/png' });
}
