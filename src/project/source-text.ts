import { isArchive } from '../formats/archive';
import type { InputFile } from '../formats/input-file';
import { decodeText } from '../formats/text';
import { refuse, type Outcome } from '../source/diagnostic';

export function sourceText(file: InputFile): Outcome<string> {
  return isArchive(file)
    ? refuse(
        'archive',
        `${file.name} is an archive. To edit the model here, unpack it and open the file inside.`,
      )
    : decodeText(file);
}
