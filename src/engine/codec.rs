//! The canonical bytes of a [`Value`]. Userdata is stored in separate blobs, named by digest.

use std::collections::HashMap;

use super::cache::Store;
use super::{Digest, Key, Object, Table, Value};
use crate::diagnostic::Result;

/// How to read each kind of userdata back, by type name.
pub(crate) type Decoders = HashMap<&'static str, fn(&[u8]) -> Option<Object>>;

const NIL: u8 = 0;
const BOOL: u8 = 1;
const INT: u8 = 2;
const FLOAT: u8 = 3;
const TEXT: u8 = 4;
const TABLE: u8 = 5;
const OBJECT: u8 = 6;
const STEP: u8 = 7;

fn write(value: &Value, out: &mut Vec<u8>) {
    let mut head = |tag: u8, number: u64, payload: &[u8]| {
        out.push(tag);
        out.extend(number.to_le_bytes());
        out.extend(payload);
    };
    match value {
        Value::Nil => head(NIL, 0, &[]),
        Value::Bool(value) => head(BOOL, u64::from(*value), &[]),
        Value::Int(value) => head(INT, value.cast_unsigned(), &[]),
        Value::Float(value) => head(FLOAT, value.to_bits(), &[]),
        Value::Text(text) => head(TEXT, text.len() as u64, text),
        Value::Step(name) => head(STEP, name.len() as u64, name.as_bytes()),
        Value::Object(object) => {
            head(OBJECT, object.type_name().len() as u64, object.type_name().as_bytes());
            out.extend(object.digest().0);
        }
        Value::Table(table) => {
            head(TABLE, table.list.len() as u64, &(table.fields.len() as u64).to_le_bytes());
            table.list.iter().for_each(|item| write(item, out));
            for (key, item) in &table.fields {
                write(&key.clone().into(), out);
                write(item, out);
            }
        }
    }
}

fn encode(value: &Value) -> Vec<u8> {
    let mut bytes = Vec::new();
    write(value, &mut bytes);
    bytes
}

/// The digest of a value. A step inside it is hashed by its name.
pub(crate) fn digest_of(value: &Value) -> Digest {
    Digest::of(&encode(value))
}

/// Stores a value. Returns its digest, and those of the userdata in it.
pub(crate) fn save(value: &Value, store: &Store) -> Result<(Digest, Vec<Digest>)> {
    let (mut objects, mut pending) = (Vec::new(), vec![value]);
    while let Some(value) = pending.pop() {
        match value {
            Value::Table(table) => pending.extend(table.list.iter().chain(table.fields.values())),
            Value::Object(object) => {
                if !object.known_digest().is_some_and(|digest| store.has(&digest)) {
                    let (bytes, digest) = object.encode();
                    store.put_as(digest, &bytes)?;
                }
                objects.push(object.digest());
            }
            _ => {}
        }
    }
    Ok((store.put(&encode(value))?, objects))
}

/// Reads a stored value back. Returns `None` if any of its blobs is missing or damaged.
pub(crate) fn load(digest: &Digest, store: &Store, decoders: &Decoders) -> Option<Value> {
    Reader { rest: &store.get(digest)?, store, decoders }.value()
}

struct Reader<'a> {
    rest: &'a [u8],
    store: &'a Store,
    decoders: &'a Decoders,
}

impl<'a> Reader<'a> {
    fn take(&mut self, count: u64) -> Option<&'a [u8]> {
        self.rest.split_off(..usize::try_from(count).ok()?)
    }

    fn number(&mut self) -> Option<u64> {
        Some(u64::from_le_bytes(self.take(8)?.try_into().ok()?))
    }

    fn value(&mut self) -> Option<Value> {
        let (tag, number) = (self.take(1)?[0], self.number()?);
        Some(match tag {
            NIL => Value::Nil,
            BOOL => Value::Bool(number != 0),
            INT => Value::Int(number.cast_signed()),
            FLOAT => Value::Float(f64::from_bits(number)),
            TEXT => Value::text(self.take(number)?),
            TABLE => {
                let fields = self.number()?;
                Value::Table(Table {
                    list: (0..number).map(|_| self.value()).collect::<Option<_>>()?,
                    fields: (0..fields)
                        .map(|_| Some((Key::try_from(self.value()?).ok()?, self.value()?)))
                        .collect::<Option<_>>()?,
                })
            }
            OBJECT => {
                let decode = self.decoders.get(str::from_utf8(self.take(number)?).ok()?)?;
                let digest = Digest(self.take(32)?.try_into().ok()?);
                Value::Object(decode(&self.store.get(&digest)?)?.with_digest(digest))
            }
            _ => return None,
        })
    }
}
