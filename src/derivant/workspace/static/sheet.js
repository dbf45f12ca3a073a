// A sheet is a tree of blocks {id, fields, blocks}: the file, its parts, their steps. Edits return a new sheet.

let made = 0;

export const block = (fields = {}, blocks = []) => ({ id: `new${++made}`, fields, blocks });

/** The block with this id, its parent and its place there. */
export function locate(parent, id) {
  if (parent.id === id) return { block: parent };
  for (const [index, child] of parent.blocks.entries()) {
    const found = locate(child, id);
    if (found) return { parent, index, ...found };
  }
  return null;
}

function changed(root, id, change) {
  if (root.id === id) return { ...root, ...change(root) };
  const blocks = root.blocks.map((child) => changed(child, id, change));
  return blocks.every((child, index) => child === root.blocks[index]) ? root : { ...root, blocks };
}

/** Without a text, the field is taken away. */
export function withField(sheet, id, key, text) {
  return changed(sheet, id, ({ fields: { [key]: _, ...others } }) => ({
    fields: text === undefined ? others : { ...others, [key]: text },
  }));
}

export function spliced(sheet, parentId, index, count, ...added) {
  return changed(sheet, parentId, ({ blocks }) => ({
    blocks: [...blocks.slice(0, index), ...added, ...blocks.slice(index + count)],
  }));
}

/** The sheet as a derivation file, for when the engine cannot be asked. JSON is YAML too. */
export function asFile(sheet, keys) {
  const lines = (text) => text.split("\n").filter((line) => line.trim());
  const sized = (line) => ({ [line.split(":")[0]]: line.slice(line.indexOf(":") + 1) });
  function written({ fields }) {
    const result = {};
    for (const [key, text] of Object.entries(fields).filter(([, text]) => text.trim())) {
      const { kind, levels, single } = keys[key];
      let value = single ? text : lines(text);
      if (["vectors", "matrices"].includes(kind)) value = value.map(sized);
      (levels.includes("declare") ? (result.declare ??= {}) : result)[key] = value;
    }
    return result;
  }
  const parts = sheet.blocks.map((part) => ({
    ...written(part),
    steps: part.blocks.map((step) => ({ math: "___", ...written(step) })),
  }));
  return JSON.stringify({ ...written(sheet), parts }, null, 2) + "\n";
}
