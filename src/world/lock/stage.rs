//! Code that all stages share: finding what an edit touches, and passing that to the next stage.

use serde::{Deserialize, Serialize};

use super::Changes;
use super::packing::Scale;
use super::section::{Rows, Section, digest};
use crate::diagnostic::Result;
use crate::raster::{Heights, Labels, Mask, Size};
use crate::world::Frame;
use crate::world::field::{COARSE, grid};

/// A request to decide a stage anew, though its sources have not changed.
pub struct Anew<'a> {
    /// The lock stores this text. A request is carried out only if it differs from the last one.
    pub token: &'a str,
    /// The area to decide anew, as a mask of any size. Without it, the whole stage is made as for a
    /// new world.
    pub area: Option<&'a Mask>,
    /// Takes the place of the world's seed, which would give much the same again.
    pub seed: Option<u32>,
}

/// The inputs that every locked stage gets.
pub struct Context<'a> {
    /// The world's size and place on the globe.
    pub frame: Frame,
    /// The world's seed.
    pub seed: u32,
    /// The text of its section, if the lock has one.
    pub stored: Option<&'a str>,
    /// The decisions of the stages whose values it uses.
    pub after: Vec<&'a Decision>,
    /// A request to decide the stage anew.
    pub anew: Option<Anew<'a>>,
}

impl Context<'_> {
    /// A settings text that changes when an earlier stage renumbers its places, so that this stage
    /// starts afresh.
    pub(super) fn generations(&self) -> String {
        let numbering = self.after.iter().filter(|stage| !stage.generation.is_empty());
        numbering.fold("after".to_owned(), |text, stage| text + " " + &stage.generation)
    }
}

/// What a stage did with its section of the lock.
#[derive(Clone, Serialize, Deserialize)]
pub struct Decision {
    /// The section's new text, if it has changed.
    pub text: Option<String>,
    /// The changes to the places that this stage numbers.
    pub changes: Changes,
    /// Whether its rows have changed, and not only its sources.
    pub is_different: bool,
    /// Stands for the rows. It is empty for a stage that does nothing.
    pub(super) digest: String,
    /// The pixels whose sources were edited, in this stage or an earlier one.
    pub(super) touched: Mask,
    /// Whether the land has so little in common with the locked land that nothing can be kept.
    pub(super) is_other_land: bool,
    /// If other settings have cut the provinces anew, the factor by which those of land are more or fewer.
    pub(super) recut: Option<f64>,
    /// A text that changes whenever this stage numbers its places from 1 again.
    pub(crate) generation: String,
}

/// The working state of a stage, between `open` and `close`.
pub(super) struct Stage {
    pub frame: Frame,
    /// The world's, unless the stage has been decided anew with another.
    pub seed: u32,
    /// What the lock holds.
    pub section: Section,
    /// The rows that the section will hold.
    pub rows: Rows,
    pub touched: Mask,
    /// The area that the command `lock` asks to decide anew.
    pub forced: Option<Mask>,
    /// Whether nothing in the lock can be kept.
    pub is_fresh: bool,
    pub is_other_land: bool,
    pub recut: Option<f64>,
    pub changes: Changes,
    /// Everything that the rows depend on.
    sources: Vec<u8>,
    /// Whether earlier rows are kept, so that an edit can be undone.
    has_history: bool,
    is_forced: bool,
}

impl Stage {
    /// Opens a stage. It starts afresh if `settings` differ from the locked ones. That text
    /// must stay the same in later versions: see [`super::format`].
    pub fn open(context: &Context, settings: &str) -> Result<Self> {
        Self::open_unless(context, settings, &|locked| locked != settings)
    }

    /// Opens a stage that keeps its rows under other settings, unless `is_unfit` refuses the locked ones.
    pub fn open_unless(
        context: &Context,
        settings: &str,
        is_unfit: &dyn Fn(&str) -> bool,
    ) -> Result<Self> {
        let (frame, map) = (context.frame, context.frame.size);
        let section = context.stored.map(Section::parse).transpose()?.unwrap_or_default();
        let token = |anew: &Anew| digest(anew.token.as_bytes());
        let last_token = section.rows.get("anew", 0).map(str::to_owned);
        let anew = context.anew.as_ref().filter(|anew| Some(token(anew)) != last_token);
        let is_other_land = context.after.iter().any(|earlier| earlier.is_other_land);
        let is_fresh = section.rows.get("settings", 0).is_none_or(is_unfit)
            || is_other_land
            || anew.is_some_and(|anew| anew.area.is_none());
        let mut rows = if is_fresh { Rows::default() } else { section.rows.clone() };
        rows.set("settings", 0, settings.to_owned());
        if let Some(token) = anew.map(token).or(last_token) {
            rows.set("anew", 0, token);
        }
        let asked = anew.and_then(|anew| anew.seed);
        // Later edits must be made with the seed of the ground around them.
        if let Some(seed) = asked.filter(|_| is_fresh) {
            rows.set("seed", 0, seed.to_string());
        }
        let seed = asked.or_else(|| rows.get("seed", 0)?.parse().ok()).unwrap_or(context.seed);
        let forced = anew.and_then(|anew| anew.area).map(|area| area.resize(map));
        let nothing = Mask::new(map);
        let mut stage = Self {
            frame,
            seed,
            section,
            rows,
            touched: if is_fresh { nothing.invert() } else { forced.clone().unwrap_or(nothing) },
            forced,
            is_fresh,
            is_other_land,
            recut: context.after.iter().find_map(|earlier| earlier.recut),
            changes: Changes::default(),
            sources: Vec::new(),
            has_history: true,
            is_forced: anew.is_some(),
        };
        stage.depend_on(settings);
        for earlier in context.after.iter().filter(|earlier| !earlier.digest.is_empty()) {
            stage.depend_on(&earlier.digest);
            stage.touch(&earlier.touched)?;
        }
        Ok(stage)
    }

    /// Opens a stage whose value the recipe gives. Its rows only serve to find the next edit.
    pub fn of_given(context: &Context) -> Result<Self> {
        Ok(Self { has_history: false, ..Self::open(context, "given")? })
    }

    pub fn depend_on(&mut self, source: &str) {
        self.sources.extend(source.as_bytes());
        self.sources.push(b'\n');
    }

    /// Makes the rows depend on a label map, or on there being none.
    pub fn depend_on_labels(&mut self, labels: Option<&Labels>) {
        self.depend_on(&labels.map(digest_of_labels).unwrap_or_default());
    }

    pub fn touch(&mut self, pixels: &Mask) -> Result<()> {
        let resized = (pixels.size() != self.frame.size).then(|| pixels.resize(self.frame.size));
        self.touched = self.touched.union(resized.as_ref().unwrap_or(pixels))?;
        Ok(())
    }

    pub fn touches_everything(&self) -> bool {
        self.touched.count() == self.frame.size.pixels() as u64
    }

    /// Records a label map that is a source, and marks the pixels where it has changed.
    pub fn watch_labels(&mut self, kind: &str, labels: &Labels) -> Result<()> {
        let old = self.rows.get(kind, 0).map(|_| self.rows.labels(kind, labels.size(), u32::MAX));
        let old = old.transpose()?;
        if let Some(old) = &old {
            self.touch(&old.combine(labels, |old, new| (old != new).into())?.into())?;
        }
        self.rows.set_labels(kind, labels, old.as_ref());
        self.depend_on_labels(Some(labels));
        Ok(())
    }

    /// Records a small copy of a field that is a source, and marks the cells where it has changed
    /// by more than rounding explains.
    pub fn watch_field(&mut self, kind: &str, scale: Scale, field: &Heights) -> Result<()> {
        let old = self.rows.get(kind, 0).map(|_| self.rows.field(kind, scale)).transpose()?;
        let size = old.as_ref().map_or(grid(self.frame.size, COARSE), Heights::size);
        let new = field.resize(size);
        let Some(old) = old else {
            self.rows.set_field(kind, scale, &new);
            return Ok(());
        };
        let is_edited = |x, y| scale.round(old.get(x, y)).abs_diff(scale.round(new.get(x, y))) > 1;
        let edited = Mask::from_fn(size, is_edited);
        if edited.count() > 0 {
            self.touch(&edited)?;
            self.rows.set_field(kind, scale, &new);
        }
        Ok(())
    }

    /// Makes the stage depend on the rows of one kind, which were just recorded from a source.
    pub fn depend_on_rows(&mut self, kind: &str) {
        let rows: Vec<_> = self.rows.all(kind).into_iter().map(|row| row.1).collect();
        self.depend_on(&digest(rows.join("\n").as_bytes()));
    }

    /// Restores the rows that exactly these sources last gave, and says whether there were any.
    pub fn recall(&mut self) -> bool {
        let rows = self.section.recall(&digest(&self.sources)).filter(|_| !self.is_forced);
        rows.map(|rows| self.rows = rows).is_some()
    }

    /// A serial that no place of this kind has had.
    pub fn issue(&mut self, kind: &str) -> u32 {
        let highest = self.rows.all(kind).last().map_or(0, |row| row.0);
        let issued = self.section.issued.entry(kind.to_owned()).or_default();
        *issued = highest.max(*issued) + 1;
        *issued
    }

    /// Records that the places in the rows were numbered from 1.
    pub fn begin_generation(&mut self) {
        self.section.issued.clear();
        self.rows.clear("generation");
        self.rows.set("generation", 0, self.rows.digest());
    }

    /// Whether the places were numbered from 1 again, or are those of an earlier numbering.
    pub fn is_renumbered(&self) -> bool {
        self.rows.get("generation", 0) != self.section.rows.get("generation", 0)
    }

    /// Ends the stage. The rows of the `serials` kinds are numbered by serials that are never reused.
    pub fn close(mut self, serials: &[&str]) -> Decision {
        let sources = digest(&self.sources);
        let generation = self.rows.get("generation", 0).unwrap_or_default().to_owned();
        let rows_digest = self.rows.digest();
        let is_different =
            self.rows != self.section.rows && rows_digest != self.section.rows.digest();
        let text = (is_different || sources != self.section.sources).then(|| {
            for &kind in serials {
                let highest = self.rows.all(kind).last().map_or(0, |row| row.0);
                let issued = self.section.issued.entry(kind.to_owned()).or_default();
                *issued = highest.max(*issued);
            }
            self.section.advance(sources, self.rows);
            // Undoing an edit to the sources must not undo a request to decide anew.
            if self.is_forced || !self.has_history {
                self.section.edits.clear();
            }
            self.section.text()
        });
        let Self { changes, touched, is_other_land, recut, .. } = self;
        Decision {
            text,
            changes,
            is_different,
            digest: rows_digest,
            touched,
            is_other_land,
            recut,
            generation,
        }
    }
}

pub(super) fn digest_of_labels(labels: &Labels) -> String {
    let (Size { width, height }, mut bytes) = (labels.size(), Vec::new());
    bytes.extend(width.to_le_bytes());
    for run in (0..height).flat_map(|y| labels.row(y)) {
        bytes.extend(run.end.to_le_bytes());
        bytes.extend(run.label.to_le_bytes());
    }
    digest(&bytes)
}
