//! `json` and `text`: small helpers for text and plain data.

use serde_json::Value as Json;

use super::files::{TextOptions, load_text};
use crate::bind::{Bytes, Job, Module, Plain, Value};
use crate::diagnostic::{Diagnostic, closest};
use crate::engine::digest_of;
use crate::files::{parse_json, parse_json_text};

pub(super) fn json() -> Module {
    Module::new(
        "json",
        "Reads and writes JSON. `null` reads as `nil`, and an empty table is written as `[]`.",
    )
    .example(include_str!("json.example.md"))
    .function(
        "load(path, options)",
        "The data in a JSON file.",
        |job: &Job, path: String, options: TextOptions| {
            load_text(job, &path, &options, parse_json_text::<Json>).map(Plain)
        },
    )
    .function("decode(text)", "The data in a JSON text.", |_: &Job, text: Bytes| {
        parse_json::<Json>(&text.0).map(Plain).map_err(|error| Diagnostic {
            line: None,
            column: None,
            ..error
        })
    })
    .function(
        "encode(data)",
        "Indented JSON, with the keys in order.",
        |_: &Job, data: Plain<Json>| Ok(format!("{:#}\n", data.0)),
    )
}

pub(super) fn text() -> Module {
    Module::new("text", "Suggests names and computes digests, for the authors of libraries.")
        .example(include_str!("text.example.md"))
        .function("closest(name, known)", "The known name that `name` may be a typo of, for \"did you mean\".", |_: &Job, name: String, known: Vec<String>| {
            Ok(closest(&name, known.iter().map(String::as_str)).map(str::to_owned))
        })
        .function("digest(value)", "A BLAKE3 digest of plain data or userdata, in hexadecimal. That of plain data never changes between releases.", |_: &Job, value: Value| {
            Ok(digest_of(&value).to_string())
        })
}
