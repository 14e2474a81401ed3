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
  python(`import json, sys, zipfile
with zipfile.ZipFile(sys.argv[1], "w", zipfile.ZIP_DEFLATED) as book:
    for name, text in json.loads(sys.argv[2]).items(): book.writestr(name, text)`, file, JSON.stringify(members));
  return file;
}

// Every byte under the folder, and every shared object of its SQLite store unpacked.
export function everythingIn(state) {
  const files = readdirSync(state, { recursive: true, withFileTypes: true }).filter((each) => each.isFile())
    .map((each) => readFileSync(join(each.parentPath, each.name), 'utf8'));
  const objects = python(`import sqlite3, sys
for (payload,) in sqlite3.connect(sys.argv[1]).execute("SELECT hex(payload) FROM shared"): print(payload)`, join(state, 'record.db'));
  const pieces = objects.split('\n').filter((hex) => hex.startsWith('7801')).map((hex) => inflateSync(Buffer.from(hex, 'hex')));
  return [...files, ...pieces].join('\n');
}
