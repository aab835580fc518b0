import { unzipSync } from 'fflate';
import { refuse, type Outcome } from '../source/diagnostic';
import type { InputFile } from './input-file';
import { limits, megabytes } from './limits';

/** Members that can hold a model or its layout. The rest are a tool's settings, images and cached libraries. */
const modelMember =
  /\.(xmi|xml|uml|emx|notation|pgml|mdxml|scxml)$|uml_model\.(shared_)?model$|(^|\/)BINARY-/i;
const ignoredMember = /(^|\/)(__MACOSX\/|\.|proxy\.)|\.profile\b/;

export function unpack(archive: InputFile): Outcome<InputFile[]> {
  let total = 0;
  try {
    const members = unzipSync(archive.bytes, {
      // A member is inflated into a buffer of the size that it declares, so one that lies cannot pass the limit.
      filter: ({ name, size, originalSize }) =>
        modelMember.test(name) &&
        !ignoredMember.test(name) &&
        (total += Math.max(size, originalSize)) <= limits.unzippedBytes,
    });
    if (total > limits.unzippedBytes) {
      return refuse(
        'too-large',
        `${archive.name} unpacks to ${megabytes(total)}, and the limit is ${megabytes(limits.unzippedBytes)}. Export only the part to check.`,
      );
    }
    const files = Object.entries(members).map(([name, bytes]) => ({
      name: `${archive.name}/${name}`,
      bytes,
    }));
    return { ok: true, value: files, diagnostics: [] };
  } catch (error) {
    return refuse(
      'damaged-archive',
      `${archive.name} is a damaged zip archive (${(error as Error).message}). Save or copy it again.`,
    );
  }
}
