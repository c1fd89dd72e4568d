//! The report of a comparison. It has the fields of a rewrite's report.

use std::collections::BTreeMap;

use serde_json::{Map, Value, json};

use super::area::Area;
use super::differences::Differences;
use super::matching::Matching;
use super::page::{self, Statement};
use super::snapshot::Snapshot;
use crate::diagnostic::{Diagnostic, Key, Result, codes};
use crate::files::{FileDiff, Source, path};
use crate::parallel;
use crate::raster::bmp::Bmp;
use crate::view::navigator::grouped;

/// One version of a mod.
pub(crate) struct Version<'a> {
    /// What the user calls it.
    pub name: &'a str,
    pub files: &'a dyn Source,
    pub snapshot: &'a Snapshot,
}

pub(crate) struct Report {
    pub findings: Vec<Diagnostic>,
    /// `meaning`, `files`, `changedArea`, `changedIds` and `counts`.
    pub fields: Map<String, Value>,
    /// The changed lines and the page, by file name.
    pub evidence: Vec<(&'static str, Vec<u8>)>,
}

/// The paths of all files, hidden ones too, except the records of git and of icbm-run.
pub(crate) fn all_files(source: &dyn Source) -> Result<Vec<String>> {
    let (mut paths, mut pending) = (Vec::new(), source.list("")?);
    while let Some(entry) = pending.pop() {
        if [".git", ".icbm-run"].iter().any(|name| entry.name().eq_ignore_ascii_case(name)) {
            continue;
        } else if entry.is_dir {
            pending.extend(source.list(&entry.path)?);
        } else {
            paths.push(entry.path);
        }
    }
    paths.sort_unstable();
    Ok(paths)
}

/// Says where two bitmaps of one size and depth differ. `whole` is the width of the map.
fn repainting(path: &str, old: Vec<u8>, new: Vec<u8>, whole: Option<u32>) -> Option<Statement> {
    let (old, new) = (Bmp::parse(old).ok()?, Bmp::parse(new).ok()?);
    let (size, depth) = (new.size(), usize::from(new.header().bits / 8));
    if old.size() != size || old.header().bits != new.header().bits || depth == 0 {
        return None;
    }
    let (mut count, mut area) = (0, None);
    for y in (0..size.height).filter(|&y| old.row(y) != new.row(y)) {
        let pairs = old.row(y).chunks(depth).zip(new.row(y).chunks(depth));
        for (x, _) in (0..).zip(pairs).filter(|(_, (was, is))| was != is) {
            count += 1;
            area = Area::joined(area, Some(Area { x, y, width: 1, height: 1 }));
        }
    }
    let Area { x, y, width, height } = area?;
    let (right, bottom, count) = (x + width - 1, y + height - 1, grouped(count));
    let text = format!("Pixels repainted in {path}: {count}, from {x},{y} to {right},{bottom}.");
    Some(Statement { text, area: area.filter(|_| whole == Some(size.width)) })
}

/// The files that differ, and a statement about each repainted bitmap that is not the map's cells.
fn changed_files([old, new]: &[Version; 2]) -> Result<(Vec<FileDiff>, Vec<Statement>)> {
    let mut paths = BTreeMap::new();
    for path in [all_files(old.files)?, all_files(new.files)?].concat() {
        paths.insert(path::fold(&path), path);
    }
    let (bitmap, sources) = (path::fold(&new.snapshot.bitmap), [old.files, new.files]);
    let width = new.snapshot.cells.as_ref().map(|cells| cells.size().width);
    let compare = |(folded, path): &(String, String)| -> Result<_> {
        let (before, after) = (sources[0].read(path)?, sources[1].read(path)?);
        if before == after {
            return Ok(None);
        }
        let diff = FileDiff::new(path, before.as_deref(), after.as_deref());
        let both = before.zip(after).filter(|_| folded.starts_with("map/") && *folded != bitmap);
        Ok(Some((diff, both.and_then(|(before, after)| repainting(path, before, after, width)))))
    };
    let (mut diffs, mut statements) = (Vec::new(), Vec::new());
    for compared in parallel::map(&Vec::from_iter(paths), compare) {
        if let Some((diff, statement)) = compared? {
            diffs.push(diff);
            statements.extend(statement);
        }
    }
    Ok((diffs, statements))
}

fn changed_ids(differences: &Differences) -> Value {
    let (sides, mut all) = (differences.matching.sides, Map::new());
    for (kind, listed) in sides[1].kinds.iter().enumerate() {
        let Some(name) = listed.listed_as else { continue };
        let [mut created, mut removed, mut modified, mut moved] = [(); 4].map(|()| Vec::new());
        for change in differences.changes.iter().filter(|change| change.kind == kind) {
            let keys = [0, 1].map(|side| {
                Some(match &sides[side].kinds[kind].records[change.records[side]?].key {
                    Key::Id(id) => json!(id),
                    Key::Name(name) => json!(name),
                })
            });
            match keys {
                [Some(from), Some(to)] => {
                    moved.extend((from != to).then(|| json!({ "from": from, "to": to })));
                    modified.extend(change.is_modified.then_some(to));
                }
                [old, new] => {
                    removed.extend(old);
                    created.extend(new);
                }
            }
        }
        let ids =
            json!({ "created": created, "removed": removed, "modified": modified, "moved": moved });
        all.insert(name.to_owned(), ids);
    }
    all.into()
}

fn changed_area(differences: &Differences) -> Value {
    let (matching, mut bounds, mut repainted, mut pixels) = (differences.matching, None, None, 0);
    let [old, new] = matching.sides.map(|side| &side.kinds[0].records);
    for change in differences.changes.iter().filter(|at| at.is_modified || at.records[0].is_none())
    {
        for &leaf in &change.leaves[1] {
            bounds = Area::joined(bounds, new[leaf].area);
        }
    }
    for overlap in matching.overlaps.iter().flatten() {
        let [was, is] = overlap.records;
        if !matching.is_kept(overlap) || was.map(|at| &old[at].mark) != is.map(|at| &new[at].mark) {
            pixels += overlap.pixels;
            repainted = Area::joined(repainted, Some(overlap.area));
        }
    }
    json!({ "bounds": bounds, "repaintedPixels": pixels, "repaintedBounds": repainted })
}

/// Says how the map's size and its coasts changed.
fn ground_changes(matching: &Matching) -> Vec<Statement> {
    let ([old, new], mut statements) = (matching.sides, Vec::new());
    let text = match [old, new].map(|side| side.cells.as_ref().map(|cells| cells.size())) {
        [Some(was), Some(is)] if was != is => Some(format!("The map's size: {was} -> {is}.")),
        [Some(_), None] => Some("Only the old version has shapes that can be read.".to_owned()),
        [None, Some(_)] => Some("Only the new version has shapes that can be read.".to_owned()),
        _ => None,
    };
    statements.extend(text.map(|text| Statement { text, area: None }));
    for (is_land, change) in [(true, "water to land"), (false, "land to water")] {
        let (mut pixels, mut area) = (0, None);
        for overlap in matching.overlaps.iter().flatten() {
            if old.is_land(overlap.cells[0]) != is_land && new.is_land(overlap.cells[1]) == is_land
            {
                pixels += overlap.pixels;
                area = Area::joined(area, Some(overlap.area));
            }
        }
        let text = format!("Pixels that turned from {change}: {}.", grouped(pixels));
        statements.extend((pixels > 0).then_some(Statement { text, area }));
    }
    statements
}

/// Warns of each record that has lost all its pixels but is still in a group.
fn painted_over(matching: &Matching) -> Vec<Diagnostic> {
    let ([old, new], mut findings) = (matching.sides, Vec::new());
    for (at, record) in new.kinds[0].records.iter().enumerate() {
        let Some(was) = matching.partner(0, 1, at).map(|was| &old.kinds[0].records[was]) else {
            continue;
        };
        if let Some(area) = was.area.filter(|_| new.is_painted_over(at)) {
            let (kind, key) = (new.kinds[0].name, &record.key);
            let message = format!("{kind} {key} is still defined, but has lost all its pixels");
            let finding = codes::DIFF_PAINTED_OVER.say(message).about(kind, record.key.clone());
            let (x, y) = area.middle();
            findings.push(finding.in_file(&new.bitmap).at_pixel(x, y));
        }
    }
    findings
}

/// Compares two versions of a mod. The page is drawn only if it is wanted.
pub(crate) fn report(versions: &[Version; 2], with_page: bool) -> Result<Report> {
    let sides = [versions[0].snapshot, versions[1].snapshot];
    let (matching, files) = parallel::join(|| Matching::infer(sides), || changed_files(versions));
    let ((diffs, repainted), differences) = (files?, Differences::new(&matching));
    let mut statements = ground_changes(&matching);
    for change in differences.changes.iter().filter(|change| !change.sentence.is_empty()) {
        statements.push(Statement { text: change.sentence.clone(), area: change.area });
    }
    statements.extend(repainted);
    statements
        .extend(differences.summaries().into_iter().map(|text| Statement { text, area: None }));

    let meaning: Vec<_> = statements.iter().map(|statement| &statement.text).collect();
    let fields = Map::from_iter([
        ("meaning".to_owned(), json!(meaning)),
        ("files".to_owned(), json!(diffs)),
        ("changedArea".to_owned(), changed_area(&differences)),
        ("changedIds".to_owned(), changed_ids(&differences)),
        ("counts".to_owned(), sides[1].counts.clone()),
    ]);
    let lines: String = diffs.iter().map(|diff| diff.text.as_str()).collect();
    let mut evidence = vec![("changes.diff", lines.into_bytes())];
    if with_page {
        let names = [versions[0].name, versions[1].name];
        evidence.push(("diff.html", page::write(names, &differences, &statements, &diffs)?));
    }
    Ok(Report { findings: painted_over(&matching), fields, evidence })
}
