// WebKit makes the faces of `@font-face` rules anew whenever a style sheet goes, as xterm's do with
// each terminal. WebKitGTK 2.50 never frees what it made of a variable font: over 1 MiB each time.

import "./fonts.css";

/** Turns each rule into a face of the document's own, which outlasts style sheets. */
function pinFonts(): void {
  for (const sheet of document.styleSheets) {
    const rules = [...sheet.cssRules].filter((rule) => rule instanceof CSSFontFaceRule);
    for (const rule of rules) {
      document.fonts.add(faceOf(rule.style));
      sheet.deleteRule([...sheet.cssRules].indexOf(rule));
    }
  }
}

const DESCRIPTORS = {
  display: "font-display",
  sizeAdjust: "size-adjust",
  style: "font-style",
  unicodeRange: "unicode-range",
  weight: "font-weight",
};

// On import, so that it comes before anything asks for a font.
pinFonts();

function faceOf(rule: Pick<CSSStyleDeclaration, "getPropertyValue">): FontFace {
  const read = (property: string) => rule.getPropertyValue(property);
  const descriptors = Object.entries(DESCRIPTORS)
    .map(([name, property]) => [name, read(property)] as const)
    .filter(([, value]) => value !== "");
  const family = read("font-family").replaceAll('"', "");
  return new FontFace(family, read("src"), Object.fromEntries(descriptors));
}
