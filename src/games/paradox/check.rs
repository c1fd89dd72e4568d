//! What the checks of both games share: placing findings, opening bitmaps, and the report.

use std::collections::{HashMap, HashSet};

use serde::Serialize;

use super::geometry::{Geometry, MAX_STRAY_COLORS, Pixel, Shape};
use super::layers::has_extension;
use super::{Document, Documents, Layers, Place, causes, codes};
use crate::diagnostic::{Diagnostic, Result, Rule};
use crate::files::{Source, path};
use crate::order::Order;
use crate::parallel;
use crate::raster::Size;
use crate::raster::bmp::Bmp;

/// The parts of a game's map that are needed to locate findings.
pub(crate) trait Checked: Sync {
    /// Whether the game may fail on the later kinds of BMP header, so that `fix` replaces them.
    fn needs_plain_headers(&self) -> bool {
        false
    }

    fn documents(&self) -> &Documents;
    fn geometry(&self) -> Option<&Geometry>;
    fn shape_of(&self, province: u32) -> Option<&Shape>;

    /// The size that the pictures must fit.
    fn size(&self) -> Option<Size> {
        self.geometry().map(Geometry::size)
    }
}

/// The most findings that are listed for one code. A smoothed bitmap can cause millions.
pub(crate) const MAX_PER_CODE: usize = 20_000;

/// The outcome of a check.
pub(crate) struct Report {
    /// The findings, sorted by severity and then by code. Within a code they are in file order.
    pub findings: Vec<Diagnostic>,
    pub references: Option<ReferenceCounts>,
}

/// How many numbers in scripts were compared with the map.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub(crate) struct ReferenceCounts {
    pub checked: usize,
    pub missing: usize,
}

/// The state of one family of checks while it runs.
pub(crate) struct Checker<'a, M> {
    pub map: &'a M,
    pub layers: &'a Layers<'a>,
    pub bitmap: &'a str,
    pub findings: Vec<Diagnostic>,
    /// What could not be checked without the game's files.
    skipped: Vec<String>,
    pub references: Option<ReferenceCounts>,
}

impl<M: Checked> Checker<'_, M> {
    pub fn at(&mut self, place: Place, finding: Diagnostic) {
        self.findings.push(self.map.documents().at(place, finding));
    }

    /// Reports at a line, and at a pixel of the province bitmap if there is one.
    pub fn at_both(&mut self, place: Place, pixel: Option<Pixel>, mut finding: Diagnostic) {
        if let Some((x, y)) = pixel {
            finding = finding.at_pixel(x, y).in_picture(self.bitmap);
        }
        self.at(place, finding);
    }

    /// Reports at a line, and at a pixel of a province. That province is the finding's subject,
    /// unless it has one already.
    pub fn about(&mut self, place: Place, province: u32, finding: Diagnostic) {
        let pixel = self.map.shape_of(province).map(|shape| shape.anchor);
        self.at_both(place, pixel, finding.about("province", province));
    }

    /// Reports at a pixel of the province bitmap.
    pub fn painted(&mut self, (x, y): Pixel, finding: Diagnostic) {
        self.findings.push(finding.in_file(self.bitmap).at_pixel(x, y));
    }

    pub fn in_file(&mut self, path: &str, finding: Diagnostic) {
        self.findings.push(finding.in_file(self.layers.label(path)));
    }

    /// Checks every script under some folders, in parallel.
    pub fn scripts(
        &mut self,
        folders: &[&str],
        check: impl Fn(&Document) -> (Vec<Diagnostic>, ReferenceCounts) + Sync,
    ) -> Result<()> {
        let layers = self.layers;
        let entries = layers.files_under(folders, "txt")?;
        let check = |file: Document| {
            let (mut findings, counts) = check(&file);
            findings.extend(file.unreadable());
            (findings, counts)
        };
        let read = |path: &str| Ok(Document::read(layers, path)?.map(check));
        let mut total = ReferenceCounts::default();
        for outcome in parallel::map(&entries, |entry| read(&entry.path)) {
            let (findings, counts) = outcome?.unwrap_or_default();
            self.findings.extend(findings);
            total = ReferenceCounts {
                checked: total.checked + counts.checked,
                missing: total.missing + counts.missing,
            };
        }
        self.references = Some(total);
        Ok(())
    }

    /// Reports merge conflicts in the mod's text files under a folder that the map did not read.
    pub fn conflicts(&mut self, folder: &str) -> Result<()> {
        let read: HashSet<_> = self.map.documents().iter().map(|file| &file.path).collect();
        let mut entries = self.layers.source(0).walk(folder)?;
        entries.retain(|entry| {
            ["txt", "csv", "map"].iter().any(|extension| has_extension(&entry.path, extension))
                && !read.contains(&entry.path)
        });
        let layers = self.layers;
        // The game does not load every file here, so one that cannot be read is no fault.
        let conflict = |path: &str| Document::read(layers, path).ok()??.conflict();
        let found = parallel::map(&entries, |entry| conflict(&entry.path));
        self.findings.extend(found.into_iter().flatten());
        Ok(())
    }

    pub fn skip(&mut self, what: &str) {
        self.skipped.push(what.to_owned());
    }
}

/// How much a check reads. Each depth includes the one before.
#[derive(Clone, Copy)]
pub(crate) enum Depth {
    /// Only the map, which is what an edit answers for.
    Map,
    /// Also what a new world needs to start.
    FirstDay,
    /// Also the IDs in every script, and what any mod needs to start.
    References,
}

impl Depth {
    pub fn or_references(self, references: bool) -> Self {
        if references { Self::References } else { self }
    }
}

pub(crate) type Family<M> = fn(&mut Checker<M>) -> Result<()>;

/// A family that reads no picture but the provinces, with a test for whether an edit to the file at
/// a folded path can change its findings.
pub(crate) type QuickFamily<M> = (Family<M>, fn(&M, &str) -> bool);

/// Runs families of checks in parallel, and gives what they found together. `bitmap` is the label
/// of the province bitmap.
pub(crate) fn run_families<'a, M: Checked>(
    map: &'a M,
    layers: &'a Layers<'a>,
    bitmap: &'a str,
    families: &[Family<M>],
) -> Result<Checker<'a, M>> {
    let blank = || Checker {
        map,
        layers,
        bitmap,
        findings: Vec::new(),
        skipped: Vec::new(),
        references: None,
    };
    let run = |family: &Family<M>| {
        let mut checker = blank();
        family(&mut checker).map(|()| checker)
    };
    let mut all = blank();
    for checker in parallel::map(families, run) {
        let checker = checker?;
        all.findings.extend(checker.findings);
        all.skipped.extend(checker.skipped);
        all.references = all.references.or(checker.references);
    }
    Ok(all)
}

/// Runs families of checks, and makes the report. `bitmap` is the province bitmap's path, and `read`
/// holds the findings from loading the map. `trace` marks the findings that have one cause.
pub(crate) fn run<M: Checked>(
    map: &M,
    layers: &Layers,
    bitmap: &str,
    read: &[Diagnostic],
    families: Vec<Family<M>>,
    trace: &dyn Fn(&mut Vec<Diagnostic>),
) -> Result<Report> {
    let (bitmap, mut findings) = (layers.label(bitmap), read.to_vec());
    findings.extend(Document::read(layers, "descriptor.mod")?.and_then(|file| file.unreadable()));
    let Checker { findings: found, skipped, references, .. } =
        run_families(map, layers, &bitmap, &families)?;
    findings.extend(found);
    if !skipped.is_empty() {
        let message = format!(
            "these were not checked, because the game's files are missing: {}",
            skipped.join(", ")
        );
        findings.push(codes::GAME_FILES_SKIPPED.say(message));
    }
    // A script that is also part of the map is read twice, so remove the duplicate finding.
    let mut files = HashSet::new();
    findings.retain(|finding| {
        finding.code != codes::TEXT_ENCODING.code || files.insert(finding.file.clone())
    });
    Diagnostic::keep_only_conflicts(&mut findings);
    truncate(&mut findings);
    trace(&mut findings);
    causes::alike_notes(&mut findings);
    findings.order_by(|a, b| (a.severity, &a.code).cmp(&(b.severity, &b.code)));
    Ok(Report { findings, references })
}

fn truncate(findings: &mut Vec<Diagnostic>) {
    let (mut counts, mut notes) = (HashMap::new(), Vec::new());
    findings.retain(|finding| {
        let count = counts.entry((finding.code.clone(), finding.severity)).or_insert(0);
        *count += 1;
        if *count == MAX_PER_CODE + 1 {
            let message = format!("only the first {MAX_PER_CODE} of {} are listed", finding.code);
            notes.push(codes::DIAGNOSTICS_TRUNCATED.say(message));
        }
        *count <= MAX_PER_CODE
    });
    findings.extend(notes);
}

pub(crate) fn percent(part: u64, whole: u64) -> String {
    format!("{:.1}%", part as f64 * 100.0 / whole as f64)
}

/// The game's requirements for one bitmap.
pub(crate) struct Picture<'a> {
    pub path: &'a str,
    pub bits: u16,
    /// The map's size divided by the picture's, if the game requires a fixed ratio.
    pub divisor: Option<u32>,
    /// The rules for an unreadable file, a wrong format and a wrong size.
    pub rules: [Rule; 3],
}

impl<M: Checked> Checker<'_, M> {
    /// Opens a bitmap. Returns `None` if it is missing, or after reporting that it does not meet
    /// the requirements.
    pub fn open(&mut self, picture: &Picture) -> Result<Option<Bmp>> {
        let Picture { path, bits, divisor, rules: [unreadable, format, size] } = *picture;
        let Some(bytes) = self.layers.share(path)? else {
            self.skip(path::split(path).1);
            return Ok(None);
        };
        let fault = match Bmp::parse_shared(bytes) {
            Err(error) => unreadable.adopt(error),
            Ok(bitmap) if bitmap.header().bits != bits => format
                .say(format!("the bitmap has {} bits a pixel, not {bits}", bitmap.header().bits)),
            Ok(bitmap) => {
                match divisor.and_then(|divisor| misfit(self.map, bitmap.size(), divisor)) {
                    Some(message) => size.say(message),
                    None => {
                        let note = long_header(&bitmap).filter(|_| self.map.needs_plain_headers());
                        top_down(&bitmap)
                            .or(note)
                            .into_iter()
                            .for_each(|note| self.in_file(path, note));
                        return Ok(Some(bitmap));
                    }
                }
            }
        };
        self.in_file(path, fault);
        Ok(None)
    }

    /// Reports the colours of the province bitmap that have no definition.
    pub fn stray_colors(&mut self, geometry: &Geometry, undefined: Rule, too_many: Rule) {
        let mut strays: Vec<_> = geometry.strays.iter().collect();
        strays.order_by_key(|(_, stray)| (stray.first.1, stray.first.0));
        if let Some((_, stray)) = strays.get(MAX_STRAY_COLORS) {
            let message = format!("more than {MAX_STRAY_COLORS} colours have no definition");
            self.painted(stray.first, too_many.say(message));
        }
        for ([r, g, b], stray) in strays.into_iter().take(MAX_STRAY_COLORS) {
            let message = format!(
                "the colour {r},{g},{b} has no definition; pixels with it: {}",
                stray.pixels
            );
            self.painted(
                stray.first,
                undefined.say(message).about("colour", format!("{r},{g},{b}")),
            );
        }
    }

    pub fn in_picture(&mut self, path: &str, (x, y): Pixel, finding: Diagnostic) {
        self.in_file(path, finding.at_pixel(x, y));
    }

    /// Reports each undefined palette index. If they are all caused by a reversed palette, reports
    /// that instead.
    pub fn undefined_indices(
        &mut self,
        path: &str,
        bitmap: &Bmp,
        is_defined: impl Fn(u8) -> bool,
        say: impl Fn(String, u64) -> Diagnostic,
    ) {
        let is_defined: [bool; 256] = std::array::from_fn(|index| is_defined(index as u8));
        let mut uses = [None; 256];
        for y in 0..bitmap.size().height {
            for (x, index) in bitmap.select(y, |index| !is_defined[usize::from(index)]) {
                uses[usize::from(index)].get_or_insert(((x, y), 0)).1 += 1;
            }
        }
        let Size { width, height } = bitmap.size();
        let sized = |finding: Diagnostic| finding.with_picture_size(width, height);
        let last = bitmap.palette().len().saturating_sub(1);
        let is_reversed = || {
            let is_used = painted_indices(bitmap);
            let used = || (0..is_used.len()).filter(|&index| is_used[index]);
            let is_mirrored =
                |&index: &usize| last.checked_sub(index).is_some_and(|meant| is_defined[meant]);
            let mirrored = used().filter(is_mirrored).count();
            let plain = used().filter(|&index| is_defined[index]).count();
            mirrored > 2 * plain && 4 * mirrored >= 3 * used().count()
        };
        if let Some(&(first, _)) = uses.iter().flatten().next().filter(|_| is_reversed()) {
            let message = format!(
                "the palette seems to be reversed: the indices fit when counted back from {last}"
            );
            let finding = say(message, uses.iter().flatten().map(|used| used.1).sum());
            let remedy =
                "load the palette of the game's own file, and save with its order unchanged";
            return self.in_picture(path, first, sized(finding).remedy(remedy));
        }
        for (index, (first, count)) in
            uses.into_iter().enumerate().filter_map(|(index, used)| Some((index, used?)))
        {
            self.in_picture(
                path,
                first,
                sized(say(
                    format!("index {index} means nothing here; pixels with it: {count}"),
                    count,
                ))
                .about("index", index as u32),
            );
        }
    }
}

/// Makes a river the subject of a finding. A river has no name, so a pixel of it stands for one.
pub(crate) fn about_river((x, y): Pixel, finding: Diagnostic) -> Diagnostic {
    finding.about("river", format!("{x},{y}"))
}

/// Returns a finding if a bitmap stores its top row first.
pub(crate) fn top_down(bitmap: &Bmp) -> Option<Diagnostic> {
    bitmap.header().top_down.then(|| codes::BITMAP_TOP_DOWN.say("the rows are stored top first"))
}

/// Returns a note if a bitmap has one of the later, longer headers.
pub(crate) fn long_header(bitmap: &Bmp) -> Option<Diagnostic> {
    let length = bitmap.header().kind;
    (length > 40)
        .then(|| codes::BITMAP_HEADER_LONG.say(format!("the header has {length} bytes, not 40")))
}

/// Finds which palette indices an 8-bit bitmap uses.
pub(crate) fn painted_indices(bitmap: &Bmp) -> [bool; 256] {
    let mut is_used = [false; 256];
    let rows = (0..bitmap.size().height).flat_map(|y| bitmap.row(y));
    rows.for_each(|&index| is_used[usize::from(index)] = true);
    is_used
}

/// Returns a message if a picture's size is not the map's size divided by `divisor`.
pub(crate) fn misfit(map: &impl Checked, size: Size, divisor: u32) -> Option<String> {
    let whole = map.size()?;
    let wanted = Size { width: whole.width / divisor, height: whole.height / divisor };
    (size != wanted).then(|| format!("the picture is {size}, but a map of {whole} needs {wanted}"))
}

/// Splits a bitmap of the map's size into runs that each lie in one province. A run is the
/// province's index, its first pixel and its bytes.
pub(crate) fn stretches<'a>(
    map: &'a impl Checked,
    bitmap: &'a Bmp,
) -> impl Iterator<Item = (usize, Pixel, &'a [u8])> {
    let spans = map.geometry().into_iter().flat_map(|geometry| geometry.labels.all_spans());
    spans.filter(|span| span.3 != 0).map(|(y, start, end, label)| {
        (label as usize - 1, (start, y), &bitmap.row(y)[start as usize..end as usize])
    })
}

/// The pixels of one province that are on the wrong side of the water's surface.
#[derive(Clone, Copy, Default)]
pub(crate) struct Wrong {
    pub count: u64,
    pub first: Option<Pixel>,
}

/// Finds the wrong pixels of each province. `suits` gives the valid grey levels for the province at
/// an index.
pub(crate) fn wrong_levels(
    map: &impl Checked,
    heights: &Bmp,
    suits: impl Fn(usize) -> std::ops::RangeInclusive<u8>,
) -> Vec<Wrong> {
    let mut wrong =
        vec![Wrong::default(); map.geometry().map_or(0, |geometry| geometry.shapes.len())];
    for (at, (x, y), levels) in stretches(map, heights) {
        let (low, high) = suits(at).into_inner();
        let is_wrong = |level: &u8| *level < low || *level > high;
        let count = levels.iter().filter(|level| is_wrong(level)).count() as u64;
        if count > 0 {
            wrong[at].count += count;
            wrong[at].first =
                wrong[at].first.or_else(|| Some((x + levels.iter().position(is_wrong)? as u32, y)));
        }
    }
    wrong
}
