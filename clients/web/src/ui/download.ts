/** The browser needs the file's address only until the download has begun. */
const KEEP_FILE_MS = 60_000;

/** Saves `text` as a file. */
export function download(name: string, type: string, text: string): void {
  const link = document.createElement("a");
  link.download = name;
  link.href = URL.createObjectURL(new Blob([text], { type: `${type};charset=utf-8` }));
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), KEEP_FILE_MS);
}
