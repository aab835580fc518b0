/** `unstated` code is read by the rules that C, Java, ECMAScript and Promela share. */
export type Language =
  'ecmascript' | 'c' | 'c++' | 'java' | 'promela' | 'ocl' | 'python' | 'unstated' | 'other';

const NAMES: [RegExp, Language][] = [
  [/^(ecmascript|javascript|js|typescript|ts|node)\b/, 'ecmascript'],
  [/^(c\/c\+\+|c\+\+|cpp|cxx|cplusplus|native|arduino)/, 'c++'],
  [/^(ansi[ -]?)?c(\d\d)?$/, 'c'],
  [/^java(?![a-z])/, 'java'],
  [/^promela/, 'promela'],
  [/^ocl/, 'ocl'],
  [/^[pj]ython/, 'python'],
];

/** From the `language` of a UML body, or SCXML's `datamodel`. */
export function languageNamed(name: string | undefined): Language {
  const plain = name?.trim().toLowerCase();
  return plain ? (NAMES.find(([pattern]) => pattern.test(plain))?.[1] ?? 'other') : 'unstated';
}

export function isC(language: Language): boolean {
  return language === 'c' || language === 'c++';
}

/** C, C++ or Java: integers have a width, and an assignment is an expression. */
export function isCFamily(language: Language): boolean {
  return isC(language) || language === 'java';
}
