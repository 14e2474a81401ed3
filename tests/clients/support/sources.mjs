// Databases and workbooks to serve, and a look at what a state really holds.
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { inflateSync } from 'node:zlib';

export const CLAIM = 'The Summit Tent costs $310.';
export const SHOP = `CREATE TABLE products (Product TEXT, "Price (USD)" INTEGER);
  INSERT INTO products VALUES ('Summit Tent', 310), ('Ridge Pack', 145);
  CREATE TABLE users (name TEXT, password TEXT); INSERT INTO users VALUES ('ada', 'hunter2-secret');`;
export const CUSTOMERS = [['Name', 'Email', 'City'], ['Zoë Müller', 'zoe@example.org', 'Bremen'], ['Ada Byron', 'ada@example.org', 'London']];

const python = (program, ...args) => execFileSync('python3', ['-c', program, ...args], { encoding: 'utf8', maxBuffer: 1 << 28 });

export function sql(file, statements) {
  python('import sqlite3, sys; sqlite3.connect(sys.argv[1], timeout=60).executescript(sys.argv[2])', file, statements);
  return file;
}

// `sheets` maps each name to its rows.
export function workbook(file, sheets) {
  const names = Object.keys(sheets);
  const row = (cells) => `<row>${cells.map((text) => `<c t="inlineStr"><is><t>${text}</t></is></c>`).join('')}</row>`;
  const members = {
    'xl/workbook.xml': `<workbook xmlns:r="r"><sheets>${names.map((name) => `<sheet name="${name}" r:id="${name}"/>`).join('')}</sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': `<Relationships>${names.map((name) => `<Relationship Id="${name}" Target="${name}.xml"/>`).join('')}</Relationships>`,
    ...Object.fromEntries(names.map((name) => [`xl/${name}.xml`, `<worksheet><sheetData>${sheets[name].map(row).join('')}</sheetData></worksheet>`])),
  };
  return zip(file, members);
}

function zip(file, members) {
  python(`import json, sys, zipfile
with zipfile.ZipFile(sys.argv[1], "w", zipfile.ZIP_DEFLATED) as book:
    for name, text in json.loads(sys.argv[2]).items(): book.writestr(name, text)`, file, JSON.stringify(members));
  return file;
}

// Each paragraph is a list of runs. `unread` becomes a comment.
export function wordDocument(file, paragraphs, unread) {
  const body = paragraphs.map((runs) => `<w:p>${runs.map((text) => `<w:r><w:t>${text}</w:t></w:r>`).join('')}</w:p>`).join('');
  return zip(file, {
    'word/document.xml': `<w:document xmlns:w="w"><w:body>${body}</w:body></w:document>`,
    'word/comments.xml': `<w:comments xmlns:w="w"><w:t>${unread}</w:t></w:comments>`,
  });
}

// One page, with each paragraph on a line. `unread` becomes its author.
export function pdf(paragraphs, unread) {
  const page = paragraphs.map((text, n) => `BT /R 10 Tf 20 ${300 - 60 * n} Td <${Buffer.from(text, 'latin1').toString('hex')}> Tj ET`).join('\n');
  const objects = ['<< /Type /Catalog /Pages 2 0 R >>', '<< /Type /Pages /Kids [3 0 R] /Count 1 >>',
    '<< /Type /Page /Parent 2 0 R /MediaBox [0 0 400 400] /Contents 4 0 R /Resources << /Font << /R 5 0 R >> >> >>',
    `<< /Length ${page.length} >>\nstream\n${page}\nendstream`,
    '<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >>', `<< /Author (${unread}) >>`];
  return `%PDF-1.4\n${objects.map((text, n) => `${n + 1} 0 obj\n${text}\nendobj\n`).join('')}trailer\n<< /Root 1 0 R /Info 6 0 R /Size 7 >>\n%%EOF\n`;
}

// Every byte under the folder, and every shared object and pack of its SQLite store unpacked.
export function everythingIn(state) {
  const files = readdirSync(state, { recursive: true, withFileTypes: true }).filter((each) => each.isFile())
    .map((each) => readFileSync(join(each.parentPath, each.name), 'utf8'));
  const payloads = (from) => python(`import sqlite3, sys
for (payload,) in sqlite3.connect(sys.argv[1]).execute("SELECT hex(payload) FROM ${from}"): print(payload)`, join(state, 'record.db')).split('\n');
  const pieces = payloads('shared').filter((hex) => hex.startsWith('7801')).map((hex) => inflateSync(Buffer.from(hex, 'hex')));
  const frames = Buffer.from(payloads("objects WHERE kind = 'warrant/pack/v1'").join(''), 'hex');
  const dictionary = join(import.meta.dirname, '../../../lib/record/pack-dictionary');
  const packs = frames.length > 0 ? execFileSync('zstd', ['-dc', '-D', dictionary], { input: frames, maxBuffer: Infinity }) : '';
  return [...files, ...pieces, packs].join('\n');
}
