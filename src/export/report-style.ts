/** The report is one file, so its style travels inside it. */
export const REPORT_STYLE = `
body { max-width: 62rem; margin: 2.5rem auto; padding: 0 1.25rem; color: #1a2130; font: 15px / 1.5 Inter, system-ui, sans-serif; }
h1 { margin-bottom: 0; font-size: 1.75rem; }
h1 ~ h1 { margin-top: 5rem; }
h2 { margin-top: 2.5rem; padding-bottom: 0.25rem; border-bottom: 1px solid #e1e5ec; font-size: 1.2rem; }
h3 { margin: 2rem 0 0.5rem; font-size: 1rem; }
a { color: #4050d8; }
code { color: #586277; font-size: 0.85em; font-weight: 400; }
summary { cursor: pointer; }
figure { display: inline-block; max-width: 100%; margin: 1rem 1.5rem 1rem 0; vertical-align: top; break-inside: avoid; }
figcaption, .muted { color: #586277; }
svg { max-width: 100%; height: auto; }
.wide { overflow-x: auto; }
table { width: 100%; border-collapse: collapse; font-size: 0.85rem; overflow-wrap: break-word; }
th, td { padding: 0.35rem 0.6rem; border-bottom: 1px solid #e1e5ec; text-align: left; vertical-align: top; }
th { color: #586277; }
td ul { margin: 0.25rem 0 0; padding-left: 1.1rem; }
mark { padding: 0 0.25rem; border-radius: 4px; background: #fdf3dc; color: #8a5500; font-weight: 600; }
.verdict { padding: 0.1rem 0.55rem; border-radius: 1rem; background: #fdf3dc; color: #8a5500; font-weight: 600; white-space: nowrap; }
.verdict.holds { background: #e5f6ec; color: #14733f; }
.verdict[class*='fail'] { background: #fdedee; color: #bf2a33; }
.verdict.unknown, .verdict.intended { background: #f1f3f7; color: #586277; }
`;
