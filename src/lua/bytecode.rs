//! Loads Lua 5.4 bytecode, and digests it so that comments, names and line numbers do not count.

use mlua::chunk::ChunkMode;
use mlua::{Function, Lua};

use crate::engine::{Digest, Hasher};

/// Signature, version 5.4, format 0, check bytes, and the sizes of an instruction and both numbers.
const HEADER: &[u8] = b"\x1bLua\x54\0\x19\x93\r\n\x1a\n\x04\x08\x08";
/// The length of the rest of the header: a sample integer, a sample float and the upvalue count.
const REST_OF_HEADER: usize = 8 + 8 + 1;

pub(super) fn load_bytecode(lua: &Lua, bytecode: &[u8]) -> mlua::Result<Function> {
    lua.load(bytecode).set_mode(ChunkMode::Binary).into_function()
}

/// The parts of a function's code that affect its behaviour.
pub(super) struct Code {
    pub digest: Digest,
    /// The string constants of the function and of those inside it.
    pub strings: Vec<Vec<u8>>,
}

pub(super) fn summarize(function: &mlua::Function) -> Code {
    let dump = function.dump(true);
    let rest = dump.strip_prefix(HEADER).and_then(|rest| rest.get(REST_OF_HEADER..));
    let mut reader =
        Reader { rest: rest.unwrap_or_default(), hasher: Hasher::default(), strings: Vec::new() };
    reader
        .function(true)
        .filter(|()| reader.rest.is_empty())
        .expect("the vendored Lua writes the bytecode format of 5.4");
    Code { digest: reader.hasher.finish(), strings: reader.strings }
}

struct Reader<'a> {
    rest: &'a [u8],
    hasher: Hasher,
    strings: Vec<Vec<u8>>,
}

impl<'a> Reader<'a> {
    fn size(&mut self) -> Option<usize> {
        let mut size = 0;
        loop {
            let byte = *self.rest.split_off_first()?;
            size = size << 7 | usize::from(byte & 0x7f);
            if byte & 0x80 != 0 {
                return Some(size);
            }
        }
    }

    fn count(&mut self) -> Option<usize> {
        let count = self.size()?;
        self.hasher.number(count as u64);
        Some(count)
    }

    fn hashed(&mut self, length: usize) -> Option<&'a [u8]> {
        let bytes = self.rest.split_off(..length)?;
        self.hasher.bytes(bytes);
        Some(bytes)
    }

    fn function(&mut self, outermost: bool) -> Option<()> {
        // Skip the source's name, and the first and last line numbers, which stripping keeps.
        (0..3).try_for_each(|_| self.size().map(drop))?;
        // Hash the parameter count, vararg flag and stack size, and then the instructions.
        self.hashed(3)?;
        let instructions = self.count()?;
        self.hashed(4 * instructions)?;
        for _ in 0..self.count()? {
            match self.hashed(1)?[0] & 0x0f {
                3 => _ = self.hashed(8)?,
                4 => {
                    let length = self.size()?.checked_sub(1)?;
                    let text = self.hashed(length)?;
                    self.strings.push(text.to_vec());
                }
                _ => {}
            }
        }
        // The outermost function's upvalue descriptors hold its parent's register numbers. Any new
        // local changes those, so skip them.
        let descriptors = 3 * self.count()?;
        if outermost { self.rest.split_off(..descriptors) } else { self.hashed(descriptors) }?;
        (0..self.count()?).try_for_each(|_| self.function(false))?;
        // Skip the four empty lists of debug information.
        (0..4).try_for_each(|_| self.size().map(drop))
    }
}

#[cfg(test)]
mod tests {
    use super::summarize;

    #[test]
    fn only_behaviour_changes_the_digest() {
        let lua = mlua::Lua::new();
        let digest =
            |source: &str| summarize(&lua.load(source).eval::<mlua::Function>().unwrap()).digest;
        let plain = digest(
            "local a = 1 return function(x) return function() return x + a, 'k', 2.5 end end",
        );
        assert_eq!(
            plain,
            digest(
                "local z, b = 0, 1 -- note\n\nreturn function(y)\nreturn function() return y + b, 'k', 2.5 end end"
            )
        );
        assert_ne!(
            plain,
            digest(
                "local a = 1 return function(x) return function() return x - a, 'k', 2.5 end end"
            )
        );
        assert_ne!(
            plain,
            digest(
                "local a = 1 return function(x) return function() return a + x, 'k', 2.5 end end"
            )
        );
        assert_ne!(
            plain,
            digest(
                "local a = 1 return function(x) return function() return x + a, 'j', 2.5 end end"
            )
        );
        assert_ne!(
            plain,
            digest(
                "local a = 1 return function(x) return function() return x + a, 'k', 2.6 end end"
            )
        );
    }
}
