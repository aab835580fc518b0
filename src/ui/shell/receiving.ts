import type { InputFile } from '../../formats/input-file';
import type { Diagnostic } from '../../source/diagnostic';

export function pastedFile(text: string): File {
  const extension = { '<': 'xml', '{': 'json' }[text.trimStart().charAt(0)];
  return new File([text], `pasted.${extension ?? (/^\s*MODULE\s/m.test(text) ? 'smv' : 'txt')}`);
}

const LAYOUT_FILE = /\.(notation|di)$/;

function stemOf(name: string): string {
  return name.replace(/\.[^.]*$/, '');
}

/**
 * The open files that stay when others are dropped: all of them if the newcomers only complete the model (its
 * layout, or a file that it was missing), and none if they are a model by themselves.
 */
export function companionsOf(
  dropped: InputFile[],
  open: InputFile[],
  diagnostics: Diagnostic[],
): InputFile[] {
  const isOpen = (name: string): boolean => open.some((file) => file.name === name);
  const completes = ({ name }: InputFile): boolean =>
    LAYOUT_FILE.test(name)
      ? open.some((file) => stemOf(file.name) === stemOf(name))
      : !isOpen(name) &&
        diagnostics.some(({ code, message }) => code === 'missing-file' && message.includes(name));
  return dropped.every(completes)
    ? open.filter((file) => !dropped.some(({ name }) => name === file.name))
    : [];
}
