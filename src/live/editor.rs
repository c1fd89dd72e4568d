//! The outline editor's side on disk. The files are fixed when it opens; the page sends only vertices.

use std::path::{Path, PathBuf};
use std::sync::Mutex;

use serde::Deserialize;
use serde_json::{Value, json};
use usvg::roxmltree;

use super::files::{Replacement, label, read, read_if_present, replace_all};
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::lock;
use crate::files::Text;
use crate::games::icbm::mask::{INSIDE_OUT, Navigation, Passable, Tracing};
use crate::games::icbm::sheet::{Form, Nodes, Sheet};
use crate::raster::{Image, Size};
use crate::view::navigator::page;

/// The page measures every map in the pixels of the game's finest grid.
const GRID: [u32; 2] = [16_384, 8_192];
/// A picture underneath is shrunk to this width, which any browser can draw quickly.
const PICTURE_WIDTH: u32 = 4096;

/// Each after those that it imports.
const MODULES: [&str; 9] = [
    page::DOM,
    page::DATA,
    page::CAMERA,
    page::STEERING,
    include_str!("editor/sheets.js"),
    include_str!("editor/edits.js"),
    include_str!("editor/paint.js"),
    include_str!("editor/panel.js"),
    include_str!("editor/tools.js"),
];

/// A file to edit, and where the edits go if not back into it.
#[derive(Clone)]
pub(crate) struct Target {
    pub source: PathBuf,
    pub save: Option<PathBuf>,
}

/// What to open: the parts of the game's `EditSVG` and `EditPoints`.
pub(crate) struct Opening {
    pub main: Target,
    pub second: Option<Target>,
    pub size: Option<u32>,
    /// In a picture that is traced.
    pub water_black: bool,
    pub mask: Option<PathBuf>,
    /// Where the paths in a map file start.
    pub root: PathBuf,
}

struct Drawing {
    source: PathBuf,
    /// The drawing, and its `.view.svg`.
    saves: [PathBuf; 2],
    /// The flag that names where its edits go.
    flag: &'static str,
    /// Whether the user named the source as that file too, and so accepts what a save loses.
    may_lose: bool,
    /// As it was last read, for its kind and size.
    pattern: Mutex<Sheet>,
}

pub(crate) struct Editor {
    drawings: Vec<Drawing>,
    reading: Tracing,
    underlay: Value,
    /// Held while the files are read or written, so that two tabs take turns.
    turn: Mutex<()>,
}

/// What the page sends.
#[derive(Deserialize)]
struct Edited {
    /// The digest of each file to be saved, as the page last knew it.
    revision: Vec<Option<String>>,
    sheets: Vec<Nodes>,
}

pub(super) fn usage(message: impl Into<String>, remedy: &str) -> Diagnostic {
    Diagnostic::error("USAGE_EDIT", message).remedy(remedy)
}

fn has_ending(place: &Path, ending: &str) -> bool {
    place.extension().is_some_and(|own| own.eq_ignore_ascii_case(ending))
}

fn form(place: &Path) -> Form {
    let known = [("svg", Form::Svg), ("txt", Form::Points)];
    known.into_iter().find(|own| has_ending(place, own.0)).map_or(Form::Picture, |own| own.1)
}

fn name(place: &Path) -> String {
    place.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

fn revision(bytes: Option<&[u8]>) -> Option<String> {
    bytes.map(|bytes| blake3::hash(bytes).to_string())
}

fn sheet(place: &Path, bytes: &[u8], reading: &Tracing) -> Result<Sheet> {
    Sheet::read(bytes, form(place), reading).map_err(|error| error.in_file(label(place)))
}

fn describe(place: &Path, sheet: &Sheet) -> Value {
    let (kind, inverted) = match sheet {
        Sheet::Outlines(outlines) => ("outlines", outlines.is_inside_out()),
        Sheet::Borders(..) => ("borders", false),
    };
    json!({ "name": name(place), "kind": kind, "inverted": inverted, "nodes": sheet.nodes() })
}

/// A mask's `.vec`, a drawing or a picture, to be shown beneath the lines.
fn underlay(place: &Path) -> Result<Value> {
    let bytes = read(place)?;
    if has_ending(place, "vec") {
        // The file does not say which side is passable, but the game's and ours are named for it.
        let is_land = name(place).to_lowercase().contains("land");
        let paths =
            Navigation::read(&bytes, if is_land { Passable::Land } else { Passable::Water })?;
        let outlines = paths.outlines();
        return Ok(
            json!({ "name": name(place), "sheet": describe(place, &Sheet::Outlines(outlines)) }),
        );
    } else if form(place) != Form::Picture {
        return Ok(
            json!({ "name": name(place), "sheet": describe(place, &sheet(place, &bytes, &Tracing::default())?) }),
        );
    }
    let mut picture = Image::decode(&bytes)?;
    if picture.size().width > PICTURE_WIDTH {
        picture = picture.resize(Size::new(PICTURE_WIDTH, PICTURE_WIDTH / 2)?);
    }
    Ok(json!({ "name": name(place), "picture": page::png_url(&picture.to_png()) }))
}

/// The SVG that a save writes, with the comments of the one that it replaces at its start.
fn with_comments(mut svg: String, replaced: &[u8]) -> String {
    let old = Text::salvage(replaced.to_vec()).content;
    let old = old.trim_start();
    let options = roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
    let Ok(xml) = roxmltree::Document::parse_with_options(old, options) else { return svg };
    let comments = xml.descendants().filter(roxmltree::Node::is_comment);
    // Our own marks say how to read the new outlines, so only those of the new text may stand.
    let comments = (comments.map(|comment| &old[comment.range()]))
        .filter(|comment| *comment != INSIDE_OUT && !svg.contains(comment));
    let lines: String = comments.flat_map(|comment| ["\n", comment]).collect();
    let start = svg.find("<svg").and_then(|at| Some(at + svg[at..].find('>')? + 1));
    svg.insert_str(start.unwrap_or(0), &lines);
    svg
}

fn real(place: &Path) -> Option<PathBuf> {
    place.canonicalize().or_else(|_| std::path::absolute(place)).ok()
}

impl Drawing {
    fn open(
        Target { source, save }: Target,
        flag: &'static str,
        reading: &Tracing,
    ) -> Result<Self> {
        let bytes = read(&source)?;
        let may_lose = save.as_deref().is_some_and(|save| real(save) == real(&source));
        let save = save.unwrap_or_else(|| match form(&source) {
            Form::Picture => source.with_extension("svg"),
            _ => source.clone(),
        });
        let save = save.canonicalize().ok().filter(|_| save.is_symlink()).unwrap_or(save);
        let saved = read_if_present(&save)?.filter(|_| form(&save) != Form::Picture);
        let pattern = match &saved {
            Some(saved) => sheet(&save, saved, reading)?,
            None => sheet(&source, &bytes, reading)?,
        };
        match (&pattern, form(&save)) {
            (_, Form::Svg) | (Sheet::Borders(..), Form::Points) => {}
            _ => {
                let message = format!("the edits cannot be saved as `{}`", label(&save));
                return Err(usage(message, "save outlines as .svg, and borders as .txt or .svg"));
            }
        }
        let view = save.with_file_name(name(&save) + ".view.svg");
        let drawing =
            Self { source, saves: [save, view], flag, may_lose, pattern: Mutex::new(pattern) };
        saved.map_or(Ok(()), |saved| drawing.check_loss(&saved))?;
        Ok(drawing)
    }

    /// The drawing and its view as they are to be, given the bytes that each has now. If the view is
    /// not the drawing's, someone may have worked on it, so a backup comes before them.
    fn replacements(
        &self,
        edited: &Sheet,
        [before, view_before]: [Option<Vec<u8>>; 2],
        reading: &Tracing,
    ) -> (Option<Replacement>, [Replacement; 2]) {
        let [place, view_place] = self.saves.clone();
        let form = form(&place);
        // A view is made from the saved bytes, so that it can be recognised by them.
        let view_of = |saved: &[u8]| {
            let [_, view] = Sheet::read(saved, form, reading).ok()?.write(form);
            Some(view.into_bytes())
        };
        let [text, unrounded] = edited.write(form);
        let after = with_comments(text, before.as_deref().unwrap_or_default()).into_bytes();
        let is_ours = view_before == before.as_deref().and_then(view_of);
        let view_after = view_of(&after).unwrap_or(unrounded.into_bytes());
        let view = Replacement { place: view_place, before: view_before, after: view_after };
        let backup = view.backup().filter(|old| !is_ours && old.after != view.after);
        (backup, [Replacement { place, before, after }, view])
    }

    /// Fails if the file that a save replaces, which has these bytes, holds more than a save writes.
    fn check_loss(&self, saved: &[u8]) -> Result<()> {
        let (save, flag) = (&self.saves[0], self.flag);
        let Some(extras) = form(save).extras(saved).filter(|_| !self.may_lose) else {
            return Ok(());
        };
        let message = format!("this file has {extras}, which saving over it would lose");
        let remedy =
            format!("open this file with {flag} and a new name, or its own if the loss is fine");
        Err(usage(message, &remedy).in_file(label(save)))
    }
}

impl Editor {
    /// A file for the edits that exists already is continued, so that no earlier work is lost.
    pub fn open(opening: Opening) -> Result<Self> {
        let Opening { main, second, size, water_black, mask, .. } =
            super::map_file::follow(opening)?;
        let reading = Tracing { map_size: size, water_black, ..Tracing::default() };
        let traced = Some(main.source.clone()).filter(|source| form(source) == Form::Picture);
        let targets = std::iter::once(main).chain(second).zip(["--save", "--second-save"]);
        let drawings = (targets.map(|(target, flag)| Drawing::open(target, flag, &reading)))
            .collect::<Result<Vec<_>>>()?;
        if let [one, other] = &drawings[..] {
            if one.saves.iter().any(|own| other.saves.iter().any(|its| real(own) == real(its))) {
                return Err(usage("both drawings would be saved in one file", "give each its own"));
            } else if drawings.iter().any(|own| matches!(*lock(&own.pattern), Sheet::Borders(..))) {
                return Err(usage("only masks can be linked, not borders", "leave out --second"));
            }
        }
        let shown = |mask: PathBuf| underlay(&mask).map_err(|error| error.or_in_file(label(&mask)));
        let underlay = mask.or(traced).map(shown).transpose()?.unwrap_or_default();
        Ok(Self { drawings, reading, underlay, turn: Mutex::default() })
    }

    /// All that a save writes.
    pub fn saves(&self) -> impl Iterator<Item = &Path> {
        self.drawings.iter().flat_map(|drawing| &drawing.saves).map(PathBuf::as_path)
    }

    /// A note for each source that is passed over, since the file for its edits exists already.
    pub fn notes(&self) -> Vec<Diagnostic> {
        let note = |Drawing { source, saves: [save, _], flag, .. }: &Drawing| {
            let message = format!("editing goes on from this file, not from `{}`", label(source));
            let note = Diagnostic::info("EDIT_CONTINUED", message)
                .in_file(label(save))
                .remedy(format!("to start afresh, give {flag} a new name"));
            (save.exists() && real(save) != real(source)).then_some(note)
        };
        self.drawings.iter().filter_map(note).collect()
    }

    /// The page, with the files as they are now.
    pub(super) fn page(&self) -> Result<Vec<u8>> {
        let _turn = lock(&self.turn);
        let found = self.saves().map(read_if_present).collect::<Result<Vec<_>>>()?;
        let mut sheets = Vec::new();
        for (drawing, saved) in self.drawings.iter().zip(found.iter().step_by(2)) {
            let Drawing { source, saves: [save, _], pattern, .. } = drawing;
            // Another program may have saved it since the editor started.
            let now = match saved {
                Some(bytes) => {
                    drawing.check_loss(bytes)?;
                    sheet(save, bytes, &self.reading)?
                }
                None => sheet(source, &read(source)?, &self.reading)?,
            };
            sheets.push(describe(save, &now));
            *lock(pattern) = now;
        }
        let data = json!({
            "cells": { "width": GRID[0], "height": GRID[1] },
            "wraps": true,
            "revision": found.iter().map(|bytes| revision(bytes.as_deref())).collect::<Vec<_>>(),
            "sheets": sheets,
            "underlay": self.underlay,
        });
        let (template, style) =
            (include_str!("editor/editor.html"), include_str!("editor/editor.css"));
        Ok(page::assemble(template, style, &MODULES, &data))
    }

    fn edited(&self, body: &[u8]) -> Result<(Vec<Sheet>, Vec<Option<String>>)> {
        let edited = serde_json::from_slice::<Edited>(body).ok().filter(|edited| {
            edited.sheets.len() == self.drawings.len()
                && edited.revision.len() == self.saves().count()
        });
        let edited = edited.ok_or_else(|| {
            Diagnostic::error("EDIT_DRAWING", "the page sent no drawing").remedy("open it again")
        })?;
        let sheets = self
            .drawings
            .iter()
            .zip(&edited.sheets)
            .map(|(own, nodes)| lock(&own.pattern).redrawn(nodes));
        Ok((sheets.collect::<Result<_>>()?, edited.revision))
    }

    /// The faults of each sheet.
    pub(super) fn check(&self, body: &[u8]) -> Result<Value> {
        Ok(json!({ "faults": self.edited(body)?.0.iter().map(Sheet::faults).collect::<Vec<_>>() }))
    }

    /// Each drawing's text, for the browser to keep when a save is refused.
    pub(super) fn copy(&self, body: &[u8]) -> Result<Value> {
        let sheets = self.drawings.iter().zip(self.edited(body)?.0);
        let texts = sheets.map(|(own, sheet)| sheet.write(form(&own.saves[0]))[0].clone());
        Ok(json!({ "texts": texts.collect::<Vec<_>>() }))
    }

    /// Writes every file or none.
    pub(super) fn save(&self, body: &[u8]) -> Result<Value> {
        let ((sheets, known), _turn) = (self.edited(body)?, lock(&self.turn));
        let as_known = |place: &Path, known: &Option<String>| {
            let before = read_if_present(place)?;
            if before.is_some() && revision(before.as_deref()) != *known {
                let message =
                    "this file has changed since the editor read it, so nothing was saved";
                return Err(Diagnostic::error("EDIT_FILE_CHANGED", message)
                    .in_file(label(place))
                    .remedy("download your version to keep it, or load the file's"));
            }
            Ok(before)
        };
        let (mut backups, mut files) = (Vec::new(), Vec::new());
        for ((own, sheet), known) in self.drawings.iter().zip(&sheets).zip(known.chunks(2)) {
            let before = [as_known(&own.saves[0], &known[0])?, as_known(&own.saves[1], &known[1])?];
            let (backup, pair) = own.replacements(sheet, before, &self.reading);
            backups.extend(backup);
            files.extend(pair);
        }
        let revision: Vec<_> = files.iter().map(|file| revision(Some(&file.after))).collect();
        let saved: Vec<_> = files.iter().chain(&backups).map(|file| name(&file.place)).collect();
        backups.append(&mut files);
        replace_all(&backups)?;
        Ok(json!({ "revision": revision, "saved": saved }))
    }
}
