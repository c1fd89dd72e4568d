//! One mask or border graph that is being edited: where it is read from and where it is saved.

use std::path::{Path, PathBuf};

use super::files::{Replacement, form, has_ending, label, maps_folder, name, read, real, usage};
use crate::diagnostic::{Diagnostic, Result};
use crate::files::{Folder, Source, path, read_optional};
use crate::games::editor::{Opening, Target};
use crate::games::icbm::layers::Layers;
use crate::games::icbm::map::{Map, Side};
use crate::games::icbm::sheet::{Form, Original, Sheet};

#[derive(Clone)]
pub(super) struct EditedFile {
    pub source: PathBuf,
    pub save: PathBuf,
}

pub(super) struct Files {
    pub main: EditedFile,
    /// The centre points and the region list of borders.
    companions: [Option<EditedFile>; 2],
    /// The flag that names where the edits go.
    flag: &'static str,
    size: Option<u32>,
    water_black: bool,
}

impl EditedFile {
    /// The file to continue editing: the saved one if it exists, so that no work is lost.
    fn latest(&self) -> &Path {
        if self.save.exists() { &self.save } else { &self.source }
    }
}

/// The centre points and the region list of the map that uses a point-and-edge file.
fn companions_in_map(points: &Path) -> Option<[Option<PathBuf>; 2]> {
    let points = real(points);
    let maps = maps_folder(&points)?;
    let folder = Folder::open(maps.parent()?, "").ok()?;
    let layers = Layers::new(&folder, &[], None);
    let entries = folder.list(&name(maps)).ok()?;
    entries.iter().filter(|entry| path::fold(&entry.path).ends_with(".txt")).find_map(|entry| {
        let (map, _) = Map::load(&layers, &layers.file(&entry.path).ok()??).ok()?;
        let place = |side| Some(folder.place(&folder.find(map.side_path(side)?).ok()??.path));
        (real(&place(Side::Points)?) == points).then(|| [Side::Centres, Side::Regions].map(place))
    })
}

/// The name that the game gives to the centre points of a point-and-edge file.
fn usual_centres(points: &Path) -> PathBuf {
    points.with_extension("bin.points.txt")
}

fn companions(main: &EditedFile, given: Option<PathBuf>) -> [Option<EditedFile>; 2] {
    let source = &main.source;
    let [centres, regions] = match form(source) {
        Form::Points => companions_in_map(source).unwrap_or_else(|| {
            let list = name(source)
                .strip_suffix("split.txt")
                .map(|start| format!("{start}segment_names.txt"));
            [Some(usual_centres(source)), list.map(|list| source.with_file_name(list))]
                .map(|place| place.filter(|place| place.is_file()))
        }),
        _ => [None, None],
    };
    let in_place = |place: PathBuf| EditedFile { source: place.clone(), save: place };
    match given.or(centres) {
        None => [None, None],
        Some(centres) if real(source) == real(&main.save) => {
            [Some(in_place(centres)), regions.map(in_place)]
        }
        // The map still uses the old borders, so its centre points and region list must not change.
        Some(source) => [Some(EditedFile { source, save: usual_centres(&main.save) }), None],
    }
}

impl Files {
    pub fn new(
        Target { source, save }: Target,
        flag: &'static str,
        opening: &Opening,
    ) -> Result<Self> {
        let save = save.unwrap_or_else(|| match form(&source) {
            Form::Picture if !opening.paints_pictures => source.with_extension("svg"),
            _ => source.clone(),
        });
        if form(&save) == Form::Picture && !(has_ending(&save, "png") && has_ending(&source, "png"))
        {
            let message = format!("the edits cannot be saved as `{}`", label(&save));
            return Err(usage(
                message,
                &format!("add {flag} with an .svg file, and name that file in the recipe"),
            ));
        }
        // A mistyped source must not pass unnoticed just because the saved file exists.
        read(&source)?;
        let main = EditedFile { source, save };
        let companions = companions(&main, opening.centres.clone());
        Ok(Self { main, companions, flag, size: opening.size, water_black: opening.water_black })
    }

    /// Where the main file and each companion are saved.
    pub fn saves(&self) -> [Option<&Path>; 3] {
        let [centres, regions] = self.companions.each_ref().map(Option::as_ref);
        [Some(&self.main), centres, regions].map(|file| Some(file?.save.as_path()))
    }

    /// Where the preview drawing is saved. A picture needs none.
    pub fn view(&self) -> Option<PathBuf> {
        let save = &self.main.save;
        (form(save) != Form::Picture).then(|| save.with_file_name(name(save) + ".view.svg"))
    }

    /// The files as they are now.
    pub fn original(&self) -> Result<Original> {
        let [centres, regions] = (self.companions.each_ref())
            .map(|file| file.as_ref().map(|file| read(file.latest())).transpose());
        let main = self.main.latest();
        Ok(Original {
            companions: [centres?, regions?],
            ..self.with_options(form(main), read(main)?)
        })
    }

    fn with_options(&self, form: Form, bytes: Vec<u8>) -> Original {
        Original { size: self.size, water_black: self.water_black, ..Original::alone(form, bytes) }
    }

    pub fn sheet(&self, original: &Original) -> Result<Sheet> {
        let sheet = Sheet::read(original).map_err(|mut error| {
            error.file.take_if(|file| file.is_empty());
            error.or_in_file(label(self.main.latest()))
        })?;
        if !sheet.can_be_saved_as(form(&self.main.save)) {
            let message = format!("the edits cannot be saved as `{}`", label(&self.main.save));
            return Err(usage(message, "save outlines as .svg, and borders as .txt or .svg"));
        }
        Ok(sheet)
    }

    /// A note if the source is ignored because the file for its edits already exists.
    pub fn note(&self) -> Option<Diagnostic> {
        let EditedFile { source, save } = &self.main;
        let message = format!("editing goes on from this file, not from `{}`", label(source));
        let note = Diagnostic::info("EDIT_CONTINUED", message)
            .in_file(label(save))
            .remedy(format!("to start afresh, give {} a new name", self.flag));
        (save.exists() && real(save) != real(source)).then_some(note)
    }

    /// The new preview drawing for a saved file. If the old preview does not match the old file,
    /// someone may have edited it, so a backup is added.
    pub fn view_replacements(&self, saved: &Replacement) -> Result<Vec<Replacement>> {
        let Some(place) = self.view() else { return Ok(Vec::new()) };
        let view_of = |bytes: &[u8]| {
            let original = self.with_options(form(&saved.place), bytes.to_vec());
            Sheet::read(&original).map(|sheet| sheet.view().into_bytes())
        };
        let view =
            Replacement { before: read_optional(&place)?, after: view_of(&saved.after)?, place };
        let is_ours =
            || view.before == saved.before.as_deref().and_then(|bytes| view_of(bytes).ok());
        let backup = view.backup().filter(|old| old.after != view.after && !is_ours());
        Ok(std::iter::once(view).chain(backup).collect())
    }
}
