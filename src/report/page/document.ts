import { html } from "./escape.js";

interface Document {
  title: string;
  /** What its Content Security Policy allows, beyond pictures within it. */
  allows: string;
  style: string;
  body: string;
}

/** One file with nothing to fetch. */
export const htmlDocument = ({ title, allows, style, body }: Document): string => `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; ${allows}; img-src data:; base-uri 'none'; form-action 'none'">
<link rel="icon" href="data:,">
<title>${html(title)}</title>
<style>${style}</style>
</head>
<body>
${body}
</body>
</html>
`;
