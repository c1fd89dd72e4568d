//! Merges the folder of a recipe: its sources, its worlds' locks, and the IDs in the files that it
//! keeps.

use std::collections::BTreeSet;

use crate::diagnostic::{Diagnostic, Result, Severity, codes};
use crate::engine::LockFile;
use crate::files::{
    Edits, Source, Subfolder, Table, TableEdit, Text, holds_workbook, is_workbook, path,
};
use crate::games::{self, Rewriter};
use crate::versions::all_files;
use crate::versions::merge::{
    BASE, File, FileRules, Merger, Merging, OURS, THEIRS, lines, merge_folders, pick,
};
use crate::world::lock::FOLDER;
use crate::world::lock::following::{Renumbering, WrittenFor};
use crate::world::lock::ids::{Fate, Fates};
use crate::world::lock::merge::{Sections, Shift, merge_ids, merge_locks, was_decided_anew};
use crate::world::places;

const RECORD_ENDING: &str = ".ids.txt";
/// The section of the record of IDs that stands for the table of places.
const PLACES_SECTION: &str = "places";
/// The words that start an item of a world's `operations`.
const VERBS: [&str; 5] = ["split", "merge", "move", "detach", "paint"];

/// A merge of a recipe's folder, or of a lock alone.
#[derive(Default)]
pub(super) struct ProjectMerge {
    /// What turns ours into the result.
    pub edits: Edits,
    pub findings: Vec<Diagnostic>,
    pub meaning: Vec<String>,
}

/// How the serials of each version relate to a merged lock.
struct MergedLock {
    /// The side whose IDs it has.
    leader: usize,
    shifts: [Option<Shift>; 3],
}

pub(super) fn is_project(source: &dyn Source) -> Result<bool> {
    Ok(source.find(FOLDER)?.is_some())
}

fn read_locks(sources: [&dyn Source; 3], paths: [&str; 3]) -> Result<[Option<Sections>; 3]> {
    let mut locks = [None, None, None];
    for (version, lock) in locks.iter_mut().enumerate() {
        if let Some(bytes) = sources[version].read(paths[version])? {
            let file =
                LockFile::parse(&bytes, None).map_err(|error| error.in_file(paths[version]))?;
            *lock = Some(file.sections());
        }
    }
    Ok(locks)
}

fn lock_bytes(sections: &Sections) -> Vec<u8> {
    let mut file = LockFile::default();
    sections.iter().for_each(|(name, text)| file.set(name, text.clone()));
    file.text().into_bytes()
}

impl ProjectMerge {
    /// Merges a record that has no lock, such as the one that says which world the files mean.
    fn merge_whole(&mut self, merging: &Merging, path: &str, versions: &[Option<Sections>; 3]) {
        let merged = pick(versions.each_ref()).unwrap_or_else(|| {
            let message = "the two sides' files are written for different worlds";
            self.findings.push(merging.decided(codes::MERGE_CONFLICT.say(message).in_file(path)));
            &versions[merging.winner.unwrap_or(OURS)]
        });
        if *merged != versions[OURS] {
            self.edits.set(path, merged.as_ref().map(lock_bytes));
        }
    }

    /// Merges the lock that each version has at its path. Returns `None` if the result has none.
    fn merge_lock(&mut self, merging: &Merging, paths: [&str; 3]) -> Result<Option<MergedLock>> {
        let (locks, path) = (read_locks(merging.sources, paths)?, paths[OURS]);
        let kept = || [(); 3].map(|()| Some(Shift::default()));
        let (sections, leader, shifts) = match (pick(locks.each_ref()), &locks) {
            (Some(lock), _) => {
                (lock.clone(), if *lock == locks[OURS] { OURS } else { THEIRS }, kept())
            }
            (None, [Some(base), Some(ours), Some(theirs)])
                if !was_decided_anew([base, ours, theirs])? =>
            {
                let (sections, shift) =
                    merge_locks([base, ours, theirs]).map_err(|error| error.in_file(path))?;
                if sections != *ours {
                    self.meaning.push(format!(
                        "Both sides changed {path}. Build the recipe to work their edits into it."
                    ));
                }
                (
                    Some(sections),
                    OURS,
                    [Some(Shift::default()), Some(Shift::default()), Some(shift)],
                )
            }
            (None, [base, ours, theirs]) => {
                let message = match (base, ours.is_some() && theirs.is_some()) {
                    (_, false) => "one side removed this lock, and the other changed it",
                    (None, _) => "each side made a first lock for this world, and they differ",
                    _ => "both sides changed this lock, and theirs ran `lock anew` or `lock from`",
                };
                let remedy = "add --take ours or --take theirs; the other side's edits to the sources are then worked in again";
                self.findings.push(
                    merging
                        .decided(codes::MERGE_CONFLICT.say(message).in_file(path).remedy(remedy)),
                );
                let (winner, mut shifts) = (merging.winner.unwrap_or(OURS), kept());
                shifts[OURS + THEIRS - winner] = None;
                (locks[winner].clone(), winner, shifts)
            }
        };
        if sections != locks[OURS] {
            self.edits.set(path, sections.as_ref().map(lock_bytes));
        }
        Ok(sections.map(|_| MergedLock { leader, shifts }))
    }
}

/// Merges three files that are locks.
pub(super) fn merge_one_lock(merging: &Merging, paths: [&str; 3]) -> Result<ProjectMerge> {
    let mut merge = ProjectMerge::default();
    merge.merge_lock(merging, paths)?;
    Ok(merge)
}

/// A folder whose files a recipe keeps, and the game that they are for.
struct Kept {
    folder: String,
    rewriter: &'static dyn Rewriter,
}

/// Finds the kept folder that a section of the record of IDs is named after.
fn kept_folder(section: &str, paths: &BTreeSet<String>) -> Option<Kept> {
    let (game, name) = section.split_once('.')?;
    let plain = |byte: u8| {
        if byte.is_ascii_alphanumeric() || b"._-".contains(&byte) {
            byte.to_ascii_lowercase()
        } else {
            b'_'
        }
    };
    let mut folders =
        paths.iter().flat_map(|path| path.match_indices('/').map(|(end, _)| &path[..end]));
    let folder = folders.find(|folder| folder.bytes().map(plain).eq(name.bytes()))?;
    Some(Kept { folder: folder.to_owned(), rewriter: games::named(game)?.rewriter()? })
}

struct ProjectFiles {
    /// The folders that builds write, each with a final slash.
    outputs: Vec<String>,
    kept: Vec<Kept>,
}

fn is_lock(path: &str) -> bool {
    path::fold(path::split(path).0) == FOLDER && path.ends_with(".txt")
}

fn is_table(path: &str) -> bool {
    [".csv", ".tsv"].iter().any(|ending| path::fold(path).ends_with(ending))
}

/// Merges a table line by line. Rows that both sides added in one place are all kept. If the versions
/// have the `same_columns`, so are rows that one side added after rows that the other changed.
fn merge_rows<'t>(merger: &mut Merger<'t>, texts: [&'t str; 3], same_columns: bool) -> String {
    let newline = if texts[OURS].contains("\r\n") { "\r\n" } else { "\n" };
    let (rows, mut merged) = (texts.map(|text| Vec::from_iter(text.lines())), Vec::new());
    for ranges in lines::parts(rows.each_ref().map(Vec::as_slice)) {
        let parts @ [base, ours, theirs] = [0, 1, 2].map(|at| &rows[at][ranges[at].clone()]);
        if let Some(part) = pick(parts) {
            merged.extend_from_slice(part);
        } else if base.is_empty()
            || same_columns && (ours.starts_with(base) || theirs.starts_with(base))
        {
            let (first, longer) =
                if theirs.starts_with(base) { (ours, theirs) } else { (theirs, ours) };
            let known: BTreeSet<&str> = first.iter().copied().collect();
            merged.extend_from_slice(first);
            merged.extend(longer[base.len()..].iter().filter(|row| !known.contains(**row)));
        } else if ours.len() == base.len() && theirs.len() == base.len() {
            let rows = (0..base.len()).map(|at| parts.map(|part| part[at]));
            merged.extend(rows.map(|row| pick(row).unwrap_or_else(|| merger.clash(row))));
        } else {
            merger.clash(parts.map(|part| part.first().copied().unwrap_or_default()));
            merged.extend_from_slice(parts[merger.preferred]);
        }
    }
    merged.iter().flat_map(|row| [*row, newline]).collect()
}

/// Merges a table, to which each side may have added columns.
fn merge_table(
    merger: &mut Merger,
    path: &str,
    base: Option<&[u8]>,
    [ours, theirs]: [&[u8]; 2],
) -> Option<Vec<u8>> {
    // Each side's editor may have started the table. They then share only its first columns.
    let first_columns: Option<&[u8]> = match path::fold(path::split(path).1).as_str() {
        "places.csv" => Some(b"kind,x,y\n".as_slice()),
        "cities.csv" => Some(b"name,population\n".as_slice()),
        _ => None,
    };
    match TableEdit::aligned([base.or(first_columns)?, ours, theirs]) {
        Some(aligned) => {
            let versions = aligned.each_ref().map(Vec::as_slice);
            Some(merger.text(versions, &|merger, texts| merge_rows(merger, texts, true)))
        }
        None => {
            let versions = [base?, ours, theirs];
            Some(merger.text(versions, &|merger, texts| merge_rows(merger, texts, false)))
        }
    }
}

/// Whether a line of a recipe is one whole item of a world's `operations`.
fn is_operation(line: &str) -> bool {
    let item = line.split("--").next().unwrap_or_default().trim();
    let key = item.strip_prefix('{').and_then(|rest| rest.split_once('='));
    item.ends_with("},")
        && item.matches('{').count() == item.matches('}').count()
        && key.is_some_and(|(key, _)| VERBS.contains(&key.trim()))
}

/// Our new operations and then theirs, if the two sides differ in nothing else here.
fn both_operations(parts: [&str; 3]) -> Option<String> {
    let [base, ours, theirs] = parts.map(|part| Vec::from_iter(part.split_inclusive('\n')));
    let head = ours.iter().zip(&theirs).take_while(|pair| pair.0 == pair.1).count();
    let ends = ours[head..].iter().rev().zip(theirs[head..].iter().rev());
    let tail = ends.take_while(|(our, their)| our == their && !is_operation(our)).count();
    let (our_items, their_items) =
        (&ours[head..ours.len() - tail], &theirs[head..theirs.len() - tail]);
    // A line that both have may mean one place or two.
    let is_plain = our_items.iter().chain(their_items).all(|line| is_operation(line))
        && !our_items.iter().any(|line| their_items.contains(line))
        && !base.iter().any(|line| is_operation(line));
    is_plain.then(|| ours[..ours.len() - tail].concat() + &theirs[head..].concat())
}

/// The name and the lines of each setting in a part of a recipe, if the editor adds all of them.
fn added_settings(part: &str) -> Option<Vec<(&str, String)>> {
    let (mut settings, mut is_open) = (Vec::<(&str, String)>::new(), false);
    for line in part.split_inclusive('\n') {
        if is_open {
            settings.last_mut()?.1.push_str(line);
            is_open = line.trim() != "},";
            continue;
        }
        let (name, value) = line.trim().split_once(" = ")?;
        is_open = name == "operations" && value == "{";
        if !(is_open || ["places", "cities"].contains(&name) && value.ends_with("\",")) {
            return None;
        }
        settings.push((name, line.to_owned()));
    }
    (!is_open).then_some(settings)
}

/// The settings that the two sides' editors have added in one place.
fn both_settings([base, ours, theirs]: [&str; 3]) -> Option<String> {
    let mut settings = added_settings(ours).filter(|_| base.is_empty())?;
    for (name, text) in added_settings(theirs)? {
        match settings.iter().position(|known| known.0 == name) {
            None => settings.push((name, text)),
            Some(at) if settings[at].1 == text => {}
            Some(at) => settings[at].1 = both_operations(["", &settings[at].1, &text])?,
        }
    }
    Some(settings.into_iter().map(|setting| setting.1).collect())
}

fn merge_recipe<'t>(merger: &mut Merger<'t>, texts: [&'t str; 3]) -> String {
    lines::merge_with(merger, texts, &|parts| {
        both_operations(parts).or_else(|| both_settings(parts))
    })
}

impl FileRules for ProjectFiles {
    fn identity(&self, _: usize, path: &str) -> Option<String> {
        let is_output = self.outputs.iter().any(|folder| path.starts_with(folder));
        (!is_output && !is_lock(path)).then(|| path::fold(path))
    }

    fn prepare(&self, _: usize, file: File, _: &[u8], _: &mut Vec<Diagnostic>) -> Result<File> {
        Ok(file)
    }

    fn combine(
        &self,
        merger: &mut Merger,
        path: &str,
        base: Option<&[u8]>,
        [ours, theirs]: [&[u8]; 2],
    ) -> Result<Option<Vec<u8>>> {
        for Kept { folder, rewriter } in &self.kept {
            if let Some(within) = path.strip_prefix(folder).and_then(|rest| rest.strip_prefix('/'))
            {
                return Ok(rewriter.merge_file(merger, within, base, [ours, theirs]));
            }
        }
        if is_table(path) {
            return Ok(merge_table(merger, path, base, [ours, theirs]));
        }
        Ok(base.map(|base| match path::fold(path).ends_with(".lua") {
            true => merger.text([base, ours, theirs], &merge_recipe),
            false => merger.any_file([base, ours, theirs]),
        }))
    }
}

/// Whether a CSV file has the column `kind`. One that cannot be read is judged by its first lines.
fn is_table_of_places(bytes: &[u8]) -> bool {
    if let Ok(table) = Table::from_csv(bytes, None, &places::headings()) {
        return table.headings().iter().any(|heading| heading == "kind");
    }
    let text = Text::from_bytes(bytes.to_vec()).content.to_lowercase();
    let mut words =
        text.lines().take(2).flat_map(|line| line.split(|letter: char| !letter.is_alphabetic()));
    words.any(|word| word == "kind")
}

/// Adds the edits that give one version's kept folder, or else its tables of places, other IDs.
fn follow(
    source: &dyn Source,
    kept: Option<&Kept>,
    tables: &[&String],
    fates: Fates,
    edits: &mut Edits,
) -> Result<Vec<Diagnostic>> {
    let change = Renumbering { records: Vec::new(), written_for: WrittenFor::ThisWorld, fates };
    let mut all = Vec::new();
    if let Some(Kept { folder, rewriter }) = kept {
        all.push(rewriter.follow_ids(&Subfolder::new(source, folder)?, &change)?);
    }
    for &path in tables {
        let Some(bytes) = source.read(path)? else { continue };
        if is_table_of_places(&bytes) {
            all.push(
                change.follow_table(path, bytes, None).map_err(|error| error.or_in_file(path))?,
            );
        }
    }
    let mut doubts = Vec::new();
    for following in all {
        following.changes.into_iter().for_each(|change| edits.set(&change.path, change.after));
        doubts.extend(following.findings.into_iter().filter(|finding| !finding.is_error()));
    }
    Ok(doubts)
}

/// The side whose workbook of places the merge keeps, if some IDs in it would have to change. Each
/// such ID adds a warning.
fn side_with_stale_workbook(
    merging: &Merging,
    paths: &BTreeSet<String>,
    fates: &[Fates; 3],
    findings: &mut Vec<Diagnostic>,
) -> Result<Option<usize>> {
    let mut stale = None;
    for path in paths.iter().filter(|path| is_workbook(path)) {
        let [base, ours, theirs] = merging.sources.map(|source| source.read(path));
        let versions = [base?, ours?, theirs?];
        let side = match [OURS, THEIRS].map(|side| versions[side] != versions[BASE]) {
            [false, false] => continue,
            [true, false] => OURS,
            [false, true] => THEIRS,
            [true, true] => merging.winner.unwrap_or(OURS),
        };
        let Some(bytes) = versions[side].as_deref().filter(|bytes| holds_workbook(bytes)) else {
            continue;
        };
        let (written_for, fates) = (WrittenFor::ThisWorld, fates[side].clone());
        let change = Renumbering { records: Vec::new(), written_for, fates };
        // A workbook that cannot be read is no table of places.
        for table in Table::all_in_workbook(bytes, path, "kind").unwrap_or_default() {
            for error in change.follow_sheet(&table).findings {
                stale = Some(side);
                findings.push(Diagnostic { severity: Severity::Warning, ..error });
            }
        }
    }
    Ok(stale)
}

pub(super) fn merge_project(merging: &Merging) -> Result<ProjectMerge> {
    let (mut merge, mut paths) = (ProjectMerge::default(), BTreeSet::new());
    let mut rules = ProjectFiles { outputs: Vec::new(), kept: Vec::new() };
    for source in merging.sources {
        paths.extend(all_files(source)?);
    }
    let folders =
        paths.iter().flat_map(|path| path.match_indices('/').map(|(end, _)| &path[..=end]));
    for folder in BTreeSet::from_iter(folders) {
        for source in merging.sources {
            rules
                .outputs
                .extend(source.find(&format!("{folder}.icbm-run"))?.map(|_| folder.to_owned()));
        }
    }
    paths.retain(|path| is_lock(path) || rules.identity(OURS, path).is_some());

    let mut renumbered: [Edits; 3] = Default::default();
    let locks =
        paths.iter().filter(|path| is_lock(path)).map(|path| path.replace(RECORD_ENDING, ".txt"));
    for path in BTreeSet::from_iter(locks) {
        let record = format!("{}{RECORD_ENDING}", path.trim_end_matches(".txt"));
        let lock = merge.merge_lock(merging, [path.as_str(); 3])?;
        let records = read_locks(merging.sources, [record.as_str(); 3])?;
        let (Some(MergedLock { leader, shifts }), mut sections) = (lock, Sections::new()) else {
            merge.merge_whole(merging, &record, &records);
            continue;
        };
        for name in BTreeSet::from_iter(records[OURS..].iter().flatten().flat_map(Sections::keys)) {
            let texts = records.each_ref().map(|record| Some(record.as_ref()?.get(name)?.as_str()));
            let led_by = |leader: usize| {
                merge_ids(texts, leader, shifts.each_ref().map(Option::as_ref))
                    .map_err(|error| error.in_file(&record))
            };
            let (mut text, mut fates) = led_by(leader)?;
            // A workbook cannot follow. The record keeps its IDs instead, so that builds stop until
            // the modder has corrected them.
            if name == PLACES_SECTION
                && let Some(side) =
                    side_with_stale_workbook(merging, &paths, &fates, &mut merge.findings)?
            {
                (text, fates) = led_by(side)?;
            }
            let kept = kept_folder(name, &paths);
            let is_places = |path: &&String| name == PLACES_SECTION && is_table(path);
            let tables: Vec<_> = paths.iter().filter(is_places).collect();
            for (&(kind, from), &fate) in &fates[THEIRS] {
                let is_new = !kind.is_key() && fates[BASE].get(&(kind, from)) != Some(&fate);
                if let (Fate::Moved(to), true) = (fate, is_new) {
                    let sentence = format!(
                        "Their {0} {from} is now {0} {to}, wherever their files name it.",
                        kind.name()
                    );
                    merge.meaning.extend((!merge.meaning.contains(&sentence)).then_some(sentence));
                }
            }
            for (version, fates) in fates.into_iter().enumerate().filter(|pair| !pair.1.is_empty())
            {
                let doubts = follow(
                    merging.sources[version],
                    kept.as_ref(),
                    &tables,
                    fates,
                    &mut renumbered[version],
                )?;
                merge.findings.extend(doubts.into_iter().filter(|_| version != BASE));
            }
            rules.kept.extend(kept);
            sections.insert(name.clone(), text);
        }
        if !sections.is_empty() && Some(&sections) != records[OURS].as_ref() {
            merge.edits.set(&record, Some(lock_bytes(&sections)));
        }
    }
    let views = [BASE, OURS, THEIRS].map(|at| renumbered[at].over(merging.sources[at]));
    let sources = views.each_ref().map(|view| view as &dyn Source);
    let merged = merge_folders(&Merging { sources, ..*merging }, &rules, &mut merge.findings)?;
    for (path, bytes) in renumbered[OURS].iter().chain(merged.iter()) {
        merge.edits.set(path, bytes.map(<[u8]>::to_vec));
    }
    Ok(merge)
}
