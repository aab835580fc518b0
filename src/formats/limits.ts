const megabyte = 1024 * 1024;

/** Set well above real files, so that passing one means a wrong or damaged file. */
export const limits = {
  fileBytes: 50 * megabyte,
  /** The members of one archive that are read, together. */
  unzippedBytes: 100 * megabyte,
  /** XML elements inside one another. */
  nesting: 400,
  /** The fragments of a sequence diagram, whose lowering recurses. */
  fragmentNesting: 100,
} as const;

export function megabytes(bytes: number): string {
  return `${Math.ceil(bytes / megabyte)} MB`;
}
