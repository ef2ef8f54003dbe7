import { readFileSync } from "node:fs";
import type { Page } from "@playwright/test";
import { prepareZXingModule, readBarcodes } from "zxing-wasm/reader";

// It would otherwise fetch its decoder from a CDN.
const decoder = new URL(import.meta.resolve("zxing-wasm/reader/zxing_reader.wasm"));
prepareZXingModule({ overrides: { wasmBinary: readFileSync(decoder) } });

/** Reads the page's QR code from a picture of it. */
export async function scan(page: Page): Promise<string | undefined> {
  const picture = await page.getByRole("img", { name: /^QR code/ }).screenshot();
  return (await readBarcodes(picture))[0]?.text;
}
