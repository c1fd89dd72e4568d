//! The outline editor's server side. The files are fixed when it opens; the page sends only
//! vertices.

mod files;
mod map_file;
mod target;
mod unsaved;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::{Value, json};

use self::files::{
    Replacement, digest, form, has_ending, journal_folder, label, name, read, real, replace_all,
    usage,
};
use self::target::Files;
use self::unsaved::{Edits, Revision, Store, pack};
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::lock;
use crate::files::{commit, path, read_optional};
use crate::games::editor::{Editor, Opening};
use crate::games::icbm::mask::{Navigation, Passable};
use crate::games::icbm::sheet::{Form, Original, Sheet, Shown};
use crate::raster::{Image, Size};
use crate::view::navigator::page;

/// The page measures every map in pixels of the game's finest grid.
const GRID: [u32; 2] = [16_384, 8_192];
/// A background picture is shrunk to this width, which any browser can draw quickly.
const PICTURE_WIDTH: u32 = 4096;

/// Each module comes after those that it imports.
const MODULES: [&str; 8] = [
    page::DOM,
    page::SHELL,
    include_str!("page/sheets.js"),
    include_str!("page/edits.js"),
    include_str!("page/paint.js"),
    include_str!("page/saving.js"),
    include_str!("page/panel.js"),
    include_str!("page/tools.js"),
];

/// A sheet as the page first received it. Each save reapplies all of the page's edits to it, so the
/// page keeps its history across saves, and an undone edit leaves no trace in the file.
struct Base {
    sheet: Sheet,
    packed: Vec<u8>,
}

/// The bases, by the digest of their original files.
type Bases = HashMap<String, Arc<Base>>;

pub(super) struct OutlineEditor {
    drawings: Vec<Files>,
    underlay: Value,
    /// The folder whose journal records the saves.
    root: PathBuf,
    store: Store,
    notes: Vec<Diagnostic>,
    /// Locked for the whole of each request, so that two tabs take turns.
    bases: Mutex<Bases>,
}

/// A mask's `.vec`, a drawing or a picture, to be shown beneath the lines.
fn underlay(place: &Path) -> Result<Value> {
    let bytes = read(place)?;
    if has_ending(place, "vec") {
        // The file does not record which side is passable, so guess from its name.
        let is_land = name(place).to_lowercase().contains("land");
        let paths =
            Navigation::read(&bytes, if is_land { Passable::Land } else { Passable::Water })?;
        return Ok(json!({ "name": name(place), "sheet": Shown::outlines(&paths.outlines()) }));
    } else if form(place) != Form::Picture {
        let sheet = Sheet::read(&Original::alone(form(place), bytes))?;
        return Ok(json!({ "name": name(place), "sheet": sheet.shown() }));
    }
    let mut picture = Image::decode(&bytes)?;
    if picture.size().width > PICTURE_WIDTH {
        picture = picture.resize(Size::new(PICTURE_WIDTH, PICTURE_WIDTH / 2)?);
    }
    Ok(json!({ "name": name(place), "picture": page::png_url(&picture.to_png()) }))
}

/// Parses an original unless it is already known, and returns its digest.
fn remember(bases: &mut Bases, files: &Files, original: &Original) -> Result<String> {
    let packed = pack(original);
    let key = digest(&packed);
    if !bases.contains_key(&key) {
        bases.insert(key.clone(), Arc::new(Base { sheet: files.sheet(original)?, packed }));
    }
    Ok(key)
}

fn all_saves(drawings: &[Files]) -> Vec<PathBuf> {
    let of_drawing = |files: &Files| {
        let saves = files.saves().into_iter().flatten().map(Path::to_owned);
        saves.chain(files.view()).collect::<Vec<_>>()
    };
    drawings.iter().flat_map(of_drawing).collect()
}

impl OutlineEditor {
    pub fn open(opening: Opening) -> Result<Self> {
        let opening = map_file::follow(opening)?;
        let targets = std::iter::once(&opening.main).chain(&opening.second);
        // Recover before reading anything, because an interrupted save may have moved a file aside.
        let mut notes = Vec::new();
        for target in targets.clone() {
            let folder = journal_folder(&[target.save.as_ref().unwrap_or(&target.source).clone()])?;
            notes.extend(commit::recover(&folder)?);
        }
        let drawings = (targets.zip(["--save", "--second-save"]))
            .map(|(target, flag)| Files::new(target.clone(), flag, &opening))
            .collect::<Result<Vec<_>>>()?;
        let saves = all_saves(&drawings);
        let places: Vec<_> = saves.iter().map(|save| real(save)).collect();
        if (1..places.len()).any(|at| places[..at].contains(&places[at])) {
            return Err(usage(
                "both drawings would be saved in one file",
                "give each drawing a different file",
            ));
        }
        let root = journal_folder(&saves)?;
        notes.extend(commit::recover(&root)?);
        notes.extend(drawings.iter().filter_map(Files::note));

        let traced = Some(opening.main.source).filter(|source| form(source) == Form::Picture);
        let shown = |mask: PathBuf| underlay(&mask).map_err(|error| error.or_in_file(label(&mask)));
        let underlay = opening.mask.or(traced).map(shown).transpose()?.unwrap_or_default();
        let store = Store::new(&root, &saves);
        let editor = Self { drawings, underlay, root, store, notes, bases: Mutex::default() };
        editor.current(&mut lock(&editor.bases))?;
        Ok(editor)
    }

    /// The files that block a save if another program changed them. A changed preview drawing is
    /// backed up instead.
    fn guarded(&self) -> impl Iterator<Item = &Path> {
        self.drawings.iter().flat_map(Files::saves).flatten()
    }

    /// Reads the files as they are now.
    fn current(&self, bases: &mut Bases) -> Result<Revision> {
        let digest_of = |place| Ok(read_optional(place)?.as_deref().map(digest));
        let digests = self.guarded().map(digest_of).collect::<Result<_>>()?;
        let originals = (self.drawings.iter())
            .map(|files| remember(bases, files, &files.original()?))
            .collect::<Result<Vec<_>>>()?;
        let is_borders = |key: &String| matches!(bases[key].sheet, Sheet::Borders(_));
        if originals.len() > 1 && originals.iter().any(is_borders) {
            return Err(usage("only masks can be linked, not borders", "leave out --second"));
        }
        Ok(Revision::new(originals, digests))
    }

    /// The sheets of a revision, which an earlier run of the editor may have read.
    fn bases_of(
        &self,
        bases: &mut Bases,
        revision: &Revision,
        sheets: usize,
    ) -> Result<Vec<Arc<Base>>> {
        let foreign = || {
            let message = "these edits were made on other files, or on another version of them";
            Diagnostic::error("EDIT_DRAWING", message)
                .remedy("start the editor with the same files and flags as when you made them")
        };
        let count = self.drawings.len();
        if [sheets, revision.originals.len(), revision.files.len()]
            != [count, count, self.guarded().count()]
        {
            return Err(foreign());
        }
        let mut found = Vec::new();
        for (number, (files, key)) in self.drawings.iter().zip(&revision.originals).enumerate() {
            if !bases.contains_key(key) {
                remember(bases, files, &self.store.original(number, key).ok_or_else(foreign)?)?;
            }
            found.push(bases.get(key).ok_or_else(foreign)?.clone());
        }
        Ok(found)
    }

    fn keep_originals(&self, bases: &[Arc<Base>]) -> Result<()> {
        bases
            .iter()
            .enumerate()
            .try_for_each(|(number, base)| self.store.keep_original(number, &base.packed))
    }

    /// The edited bytes of each of the [guarded](Self::guarded) files.
    fn written(&self, bases: &[Arc<Base>], edits: &Edits) -> Result<Vec<(&Path, Vec<u8>)>> {
        let mut written = Vec::new();
        for ((files, base), nodes) in self.drawings.iter().zip(bases).zip(&edits.sheets) {
            let contents = base.sheet.write(nodes, &edits.centres, form(&files.main.save))?;
            let pairs = files.saves().into_iter().zip(contents);
            written.extend(pairs.filter_map(|(place, bytes)| place.zip(bytes)));
        }
        Ok(written)
    }

    /// Writes every file or none.
    fn save(&self, bases: &[Arc<Base>], edits: &Edits) -> Result<Value> {
        let (mut replacements, mut revision) = (Vec::new(), edits.revision.clone());
        for ((place, after), known) in
            self.written(bases, edits)?.into_iter().zip(&mut revision.files)
        {
            let before = read_optional(place)?;
            if before.is_some() && before.as_deref().map(digest) != *known {
                let message =
                    "this file has changed since the editor read it, so nothing was saved";
                return Err(Diagnostic::error("EDIT_FILE_CHANGED", message)
                    .in_file(label(place))
                    .remedy("download your version to keep it, or load the file's"));
            }
            *known = Some(digest(&after));
            let file = Replacement { place: place.to_owned(), before, after };
            let drawing = self.drawings.iter().find(|files| files.main.save == place);
            let views = drawing.map(|files| files.view_replacements(&file)).transpose()?;
            replacements.extend(std::iter::once(file).chain(views.into_iter().flatten()));
        }
        replacements.retain(|file| file.before.as_ref() != Some(&file.after));
        let saved: Vec<_> = replacements.iter().map(|file| name(&file.place)).collect();
        if !replacements.is_empty() {
            // Edits that the page makes after this save still refer to the originals.
            self.keep_originals(bases)?;
            let title = format!("edit {}", name(&self.drawings[0].main.save));
            replace_all(&self.root, replacements, title)?;
        }
        // The save has succeeded even if the stored edits cannot be removed.
        drop(self.store.forget_edits());
        Ok(json!({ "revision": revision, "saved": saved }))
    }
}

impl Editor for OutlineEditor {
    fn saves(&self) -> Vec<PathBuf> {
        all_saves(&self.drawings)
    }

    fn undo_command(&self) -> String {
        format!("icbm-run undo {}", path::as_argument(&path::for_people(&self.root)))
    }

    fn notes(&self) -> Vec<Diagnostic> {
        self.notes.clone()
    }

    /// The page, with the edits that were left unsaved, or else with the files as they are now.
    fn page(&self) -> Result<Vec<u8>> {
        let mut bases = lock(&self.bases);
        let unsaved = self.store.edits().and_then(|edits| {
            let Some(edits) = edits else { return Ok(None) };
            self.bases_of(&mut bases, &edits.revision, edits.sheets.len()).map(|_| Some(edits))
        });
        let revision = match &unsaved {
            Ok(Some(edits)) => edits.revision.clone(),
            _ => self.current(&mut bases)?,
        };
        let sheets = self.bases_of(&mut bases, &revision, self.drawings.len())?;
        let data = json!({
            "cells": { "width": GRID[0], "height": GRID[1] },
            "wraps": true,
            "revision": revision,
            "names": self.drawings.iter().map(|files| name(&files.main.save)).collect::<Vec<_>>(),
            "sheets": sheets.iter().map(|base| base.sheet.shown()).collect::<Vec<_>>(),
            "unsaved": unsaved.as_ref().ok(),
            "unreadable": unsaved.as_ref().err(),
            "underlay": self.underlay,
            "undoCommand": self.undo_command(),
        });
        let template = page::template(include_str!("page/sidebar.html"), true);
        Ok(page::assemble(&template, include_str!("page/editor.css"), &MODULES, &data))
    }

    fn answer(&self, action: &str, body: &[u8]) -> Result<Option<Value>> {
        if !["check", "restore", "copy", "save", "discard"].contains(&action) {
            return Ok(None);
        }
        let mut known = lock(&self.bases);
        if action == "discard" {
            // Discard the edits only after checking that the files can be loaded.
            self.current(&mut known)?;
            return self.store.forget_edits().map(|()| Some(json!({})));
        }
        let edits = Edits::parse(body)?;
        let bases = self.bases_of(&mut known, &edits.revision, edits.sheets.len())?;
        let keep = || self.keep_originals(&bases).and_then(|()| self.store.keep_edits(body));
        let review = || {
            let sheets = bases.iter().zip(&edits.sheets);
            sheets
                .map(|(base, nodes)| base.sheet.review(nodes, &edits.centres))
                .collect::<Result<Vec<_>>>()
        };
        Ok(Some(match action {
            "check" => {
                let reviews = review()?;
                let kept = edits
                    .unsaved
                    .map(|unsaved| if unsaved { keep() } else { self.store.forget_edits() });
                json!({ "reviews": reviews, "notKept": kept.and_then(Result::err) })
            }
            "restore" => review().and_then(|_| keep()).map(|()| json!({}))?,
            "copy" => {
                let file = |(place, bytes): (&Path, Vec<u8>)| json!({ "name": name(place), "base64": BASE64_STANDARD.encode(bytes) });
                json!({ "files": self.written(&bases, &edits)?.into_iter().map(file).collect::<Vec<_>>() })
            }
            _ => self.save(&bases, &edits)?,
        }))
    }
}
