export function downloadFile(name: string, type: string, parts: BlobPart[]): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob(parts, { type: `${type};charset=utf-8` }));
  link.download = name;
  link.click();
  // Safari reads the blob only after the user confirms the download.
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
