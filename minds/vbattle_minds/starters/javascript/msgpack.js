// Reads MessagePack. There is no writer, since the engine takes replies in JSON at any time.

export function unpack(bytes) {
  const words = new Map(); // Keys and verbs recur, and are slow to decode each time.
  let at = 0;

  const skip = (size) => (at += size) - size;
  const unsigned = (size) => bytes.readUIntBE(skip(size), size);
  const signed = (size) => bytes.readIntBE(skip(size), size);

  function text(size) {
    const start = skip(size);
    if (size === 0 || size > 6) return bytes.toString("utf8", start, at);
    const key = bytes.readUIntBE(start, size) * 8 + size;
    if (!words.has(key)) words.set(key, bytes.toString("utf8", start, at));
    return words.get(key);
  }

  function list(size) {
    const items = [];
    while (size--) items.push(value());
    return items;
  }

  function object(size) {
    const fields = {};
    while (size--) fields[value()] = value();
    return fields;
  }

  function value() {
    const tag = bytes.readUInt8(at++);
    if (tag < 0x80) return tag;
    if (tag < 0x90) return object(tag - 0x80);
    if (tag < 0xa0) return list(tag - 0x90);
    if (tag < 0xc0) return text(tag - 0xa0);
    if (tag >= 0xe0) return tag - 0x100;
    switch (tag) {
      case 0xc0: return null;
      case 0xc2: return false;
      case 0xc3: return true;
      case 0xca: return bytes.readFloatBE(skip(4));
      case 0xcb: return bytes.readDoubleBE(skip(8));
      case 0xcc: case 0xcd: case 0xce: return unsigned(1 << (tag - 0xcc));
      case 0xcf: return Number(bytes.readBigUInt64BE(skip(8)));
      case 0xd0: case 0xd1: case 0xd2: return signed(1 << (tag - 0xd0));
      case 0xd3: return Number(bytes.readBigInt64BE(skip(8)));
      case 0xd9: case 0xda: case 0xdb: return text(unsigned(1 << (tag - 0xd9)));
      case 0xdc: case 0xdd: return list(unsigned(2 << (tag - 0xdc)));
      case 0xde: case 0xdf: return object(unsigned(2 << (tag - 0xde)));
      default: throw new Error(`MessagePack type 0x${tag.toString(16)} has no JSON form`);
    }
  }

  return value();
}
