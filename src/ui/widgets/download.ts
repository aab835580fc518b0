/** Hands a file to the browser to save. */
export function download(name: string, content: BlobPart, type: string): void {
  const link = document.createElement('a');
  link.download = name;
  link.href = URL.createObjectURL(new Blob([content], { type }));
  link.click();
  // The browser may still be asking where to save it.
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
