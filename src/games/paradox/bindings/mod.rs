//! `paradox`: the files that the Paradox games share.

pub(crate) mod layout;
pub(crate) mod loaded;
pub(crate) mod names;
pub(crate) mod reports;
mod script_edits;
mod settings;

use std::sync::Arc;

use crate::bind::{Bytes, Class, Job, Module, Ref, Value, choice, record, userdata};
use crate::diagnostic::{Diagnostic, Result};
use crate::files::{Source, Text};
use crate::games::paradox::localisation::{self, ENGLISH};
use crate::games::paradox::pictures;
use crate::games::paradox::{Document, Item, Script};
use crate::order::IntoMap;
use crate::raster::bmp::Bmp;
use crate::raster::dds::{self, Dds, Format};
use crate::raster::{Color, Image, Labels};

/// The greatest nesting depth that `entries` supports.
const MAX_DEPTH: usize = 60;

/// A script file. It is parsed again for each use, which is quicker than decoding a stored tree.
#[derive(Clone, serde::Serialize, serde::Deserialize)]
struct ScriptFile(Arc<Text>);

userdata!(ScriptFile as "paradox.Script");

record!(output struct Entry as "paradox.Entry" {
    /// The key, or nil for a bare value.
    key: Option<String>,
    /// The operator, such as `=` or `<`.
    operator: Option<String>,
    /// The value without its quotes, or nil for a block.
    value: Option<String>,
    /// The word before a block, such as `rgb`.
    tag: Option<String>,
    /// A block's entries.
    entries: Option<Vec<Entry>>,
    /// The line on which it starts.
    line: u32,
});

record!(output struct BmpFile as "paradox.Bmp" {
    /// The width in pixels.
    width: u32,
    /// The height in pixels.
    height: u32,
    /// The number of bits per pixel.
    bits: u32,
    /// The length of the info header in bytes. The plain header has 40.
    header: u32,
    /// Index n has the colour `palette[n + 1]`.
    palette: Vec<Color>,
    /// Each pixel's palette index, if the file is 8-bit.
    indices: Option<Labels>,
});

#[derive(Clone, Copy)]
enum Texture {
    Plain,
    Dxt1,
    Dxt3,
    Dxt5,
}

choice!(Texture { "argb" => Texture::Plain, "dxt1" => Texture::Dxt1, "dxt3" => Texture::Dxt3, "dxt5" => Texture::Dxt5 });

fn text_file(job: &Job, path: &str) -> Result<Document> {
    let text = Text::decode(job.require(path)?).map_err(|error| error.in_file(job.label(path)))?;
    Ok(Document {
        id: Default::default(),
        path: path.to_owned(),
        label: job.label(path),
        layer: 0,
        text: Arc::new(text),
    })
}

fn load_script(job: &Job, path: String) -> Result<ScriptFile> {
    let (file, mut warnings) = (text_file(job, &path)?, Vec::new());
    file.script(&mut warnings);
    warnings.into_iter().try_for_each(|warning| job.report(warning))?;
    Ok(ScriptFile(file.text))
}

fn entries(block: Item, depth: usize) -> Result<Vec<Entry>> {
    if depth > MAX_DEPTH {
        let message = format!("blocks nest over {MAX_DEPTH} deep on line {}", block.line());
        return Err(Diagnostic::error("LIMIT_NESTING", message).remedy("look for a missing `}`"));
    }
    let filled = |text: &str| (!text.is_empty()).then(|| text.to_owned());
    let entry = |item: Item| {
        Ok(Entry {
            key: filled(item.key()),
            operator: filled(item.operator()),
            value: item.text().map(str::to_owned),
            tag: item.tag().map(str::to_owned),
            entries: item.is_block().then(|| entries(item, depth + 1)).transpose()?,
            line: item.line(),
        })
    };
    block.items().map(entry).collect()
}

impl ScriptFile {
    fn parse(&self) -> Script {
        Script::new(self.0.clone(), Default::default())
    }

    fn replace(&mut self, edited: Text) {
        self.0 = Arc::new(edited);
    }
}

fn load_bmp(job: &Job, path: String) -> Result<BmpFile> {
    let bitmap = Bmp::parse(job.load(&path)?).map_err(|error| error.in_file(path))?;
    let header = *bitmap.header();
    let indices = (header.bits == 8)
        .then(|| Labels::from_fn(bitmap.size(), |x, y| bitmap.row(y)[x as usize].into()));
    let palette = bitmap.palette().into_iter().map(Color::from).collect();
    Ok(BmpFile {
        width: header.width,
        height: header.height,
        bits: header.bits.into(),
        header: header.kind,
        palette,
        indices,
    })
}

fn indexed_bmp(_: &Job, indices: Ref<Labels>, palette: Vec<Color>) -> Result<Bytes> {
    let palette: Vec<_> = palette.into_iter().map(|Color([r, g, b, _])| [r, g, b]).collect();
    pictures::of_labels(&indices, &palette).map(Bytes)
}

pub(crate) fn module() -> Module {
    let script = Class::<ScriptFile>::new("A script file. Saving it changes only what was edited.")
        .method("entries()", "The top-level entries, in order.", |_: &Job, this: &ScriptFile| entries(this.parse().root(), 0))
        .method("get(path)", "The value at a path of keys such as `state/history/owner`. Of repeated keys the last counts,\nunless the path chooses one, as in `option[2]` or `focus[id=army]`.", |_: &Job, this: &ScriptFile, path: String| {
            Ok(script_edits::find(&this.parse(), &path).ok().and_then(Item::text).map(str::to_owned))
        })
        .edit("set(path, value)", "Replaces the value at a path. Text is quoted where it has to be.", |_: &Job, this: &mut ScriptFile, path: String, value: Value| {
            script_edits::set(&this.0, &path, value).map(|edited| this.replace(edited))
        })
        .edit("add(path, value)", "Adds an entry with the path's last key, even if there is one already.\nA value is a number, a text, true, false, or a table for a block.", |_: &Job, this: &mut ScriptFile, path: String, value: Value| {
            script_edits::add(&this.0, &path, value).map(|edited| this.replace(edited))
        })
        .edit("append(path, value)", "Adds a value to the list at a path, such as `state/provinces`.", |_: &Job, this: &mut ScriptFile, path: String, value: Value| {
            script_edits::append(&this.0, &path, value).map(|edited| this.replace(edited))
        })
        .edit("remove(path, value)", "Removes every entry with the path's last key, and says how many.\nWith a value, it removes only the entries that have it, or takes it out of a list.", |_: &Job, this: &mut ScriptFile, path: String, value: Option<Value>| {
            let (edited, count) = script_edits::remove(&this.0, &path, value.unwrap_or_default())?;
            this.replace(edited);
            Ok(count)
        })
        .method("bytes()", "The file, in its own encoding.", |_: &Job, this: &ScriptFile| this.0.encode().map(Bytes));
    Module::new(
        "paradox",
        "Reads and writes the scripts, localisation files and pictures of the Paradox games.",
    )
    .example(include_str!("paradox.example.md"))
    .function(
        "load_script(path)",
        "Reads a script file, and warns where its syntax is broken.",
        load_script,
    )
    .function(
        "load_localisation(path, language)",
        "A localisation file's texts by key. The language is `l_english` unless given.",
        |job: &Job, path: String, language: Option<String>| {
            let phrases =
                localisation::phrases(&text_file(job, &path)?, |_| true).into_iter().rev();
            let wanted =
                phrases.filter(|entry| entry.1.language == language.as_deref().unwrap_or(ENGLISH));
            Ok(wanted.map(|(key, phrase)| (key, phrase.text)).into_map())
        },
    )
    .function("load_bmp(path)", "A BMP's header, palette and palette indices.", load_bmp)
    .function(
        "indexed_bmp(indices, palette)",
        "An 8-bit BMP with the plain header. Index n has the colour `palette[n + 1]`.",
        indexed_bmp,
    )
    .function(
        "load_dds(path)",
        "The largest level of a DDS texture, and how many levels it has.",
        |job: &Job, path: String| {
            let bytes = job.load(&path)?;
            let texture = Dds::parse(&bytes).map_err(|error| error.in_file(path))?;
            Ok((texture.to_image()?, texture.levels))
        },
    )
    .function(
        "dds(image, format, mipmaps)",
        "A picture as a DDS texture.",
        |_: &Job, image: Ref<Image>, format: Texture, mipmaps: Option<bool>| {
            let format = [Format::BGRA, Format::Dxt1, Format::Dxt3, Format::Dxt5][format as usize];
            Ok(Bytes(dds::encode(&image, format, mipmaps == Some(true))))
        },
    )
    .class(script)
}
