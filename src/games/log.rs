//! Turns the log that a game wrote into findings at their places in the mod.

use std::collections::HashMap;

use serde::Serialize;

use super::game::{CheckOptions, Game, ModFolders};
use super::log_format::{self as codes, Captures, LogFormat, Meaning, capture};
use crate::diagnostic::{Diagnostic, Severity, Subject};
use crate::files::path;
use crate::order::Order;

/// How many characters of a line a message quotes.
const QUOTED: usize = 300;

/// A message of the log, with its repeats.
struct Entry {
    /// The first line of the log that has it.
    line: u32,
    text: String,
    count: usize,
}

/// An entry that a pattern matched.
struct Known<'a> {
    entry: &'a Entry,
    /// The pattern's position in the game's list.
    rank: usize,
    meaning: Meaning,
    captures: Captures,
}

/// How many messages the log has of each kind.
#[derive(Default, Serialize)]
pub(crate) struct Tally {
    pub known: usize,
    pub noise: usize,
    pub unknown: usize,
}

/// Removes the time, date and source file that Paradox's games put before a message.
fn without_stamp(line: &str) -> &str {
    line.strip_prefix('[').and_then(|rest| rest.split_once("]:")).map_or(line, |parts| parts.1)
}

/// Joins the lines of each message, and counts the repeats of a message instead of listing them.
fn entries(log: &str) -> Vec<Entry> {
    let (mut entries, mut seen) = (Vec::<Entry>::new(), HashMap::<String, usize>::new());
    let mut lines = (1..).zip(log.lines()).filter(|line| !line.1.trim().is_empty()).peekable();
    while let Some((line, first)) = lines.next() {
        let mut text = without_stamp(first.trim()).trim().to_owned();
        while let Some((_, more)) = lines.next_if(|(_, next)| {
            let is_stamped = next.trim_start().starts_with('[');
            !is_stamped && (next.starts_with([' ', '\t', '"']) || text.ends_with(':'))
        }) {
            text = text + " " + more.trim();
        }
        match seen.get(&text) {
            Some(&earlier) => entries[earlier].count += 1,
            None => {
                seen.insert(text.clone(), entries.len());
                entries.push(Entry { line, text, count: 1 });
            }
        }
    }
    entries
}

fn recognize<'a>(format: &LogFormat, entry: &'a Entry) -> Option<Known<'a>> {
    let folded = entry.text.to_ascii_lowercase();
    format.lines.iter().enumerate().find_map(|(rank, &(pattern, meaning))| {
        Some(Known { entry, rank, meaning, captures: capture(pattern, &entry.text, &folded)? })
    })
}

/// How many different messages of a log a game knows.
pub(crate) fn count_known(game: &dyn Game, log: &str) -> usize {
    let format = game.log_format();
    entries(log).iter().filter_map(|entry| recognize(&format, entry)).count()
}

fn quote(entry: &Entry) -> String {
    let end = entry.text.char_indices().nth(QUOTED).map(|(end, _)| end);
    let text = end.map_or(entry.text.clone(), |end| format!("{}…", &entry.text[..end]));
    format!("the game logged `{text}`")
}

/// The game does not load a map while its log has a line with this mark.
fn severity(entry: &Entry, usual: Severity) -> Severity {
    if entry.text.contains("MAP_ERROR") { Severity::Error } else { usual }
}

/// A finding with the number of messages behind it.
struct Counted<'a> {
    finding: Diagnostic,
    /// The first of those messages.
    entry: &'a Entry,
    count: usize,
    rank: usize,
    /// `None` for an unknown line.
    meaning: Option<Meaning>,
}

/// The finding for a line about a file in `folder` that is not the mod's.
fn inherited(folder: &str, entry: &Entry, format: &LogFormat) -> Diagnostic {
    let message = format!("about a file in `{folder}` that is not the mod's, {}", quote(entry));
    codes::INHERITED.say(message).about("folder", folder).in_file(format.descriptor)
}

/// The finding for a known line, at the place that the line itself gives. `None` if it is harmless.
fn finding<'a>(
    known: Known<'a>,
    format: &LogFormat,
    folders: Option<&ModFolders>,
) -> Option<Counted<'a>> {
    let Known { entry, rank, meaning, captures: Captures { file, line, x, y, subjects } } = known;
    let in_mod = |file: &str| Some(folders?.top.find(file).ok()??.path);
    let (rule, usual_file) = match meaning {
        Meaning::Fault(rule, file) | Meaning::Script(rule, file) => (rule, file),
        Meaning::FaultIfInMod(rule) => (rule, ""),
        Meaning::Harmless => return None,
    };
    let named = file.as_deref().unwrap_or(usual_file);
    let found = Some(named).filter(|named| !named.is_empty()).and_then(in_mod);
    let mut finding = rule.say_as(severity(entry, rule.severity), quote(entry));
    let is_foreign = folders.is_some() && file.is_some() && found.is_none();
    if matches!(meaning, Meaning::Script(..)) && is_foreign {
        finding = inherited(path::split(named).0, entry, format);
    } else {
        (finding.line, finding.x, finding.y) = (line, x, y);
        finding.file = found.or(file).or(folders.map(|_| usual_file.to_owned()));
        finding.file.take_if(|file| file.is_empty());
        for Subject { kind, key } in subjects {
            let is_first = finding.subject().is_none();
            finding =
                if is_first { finding.about(kind, key) } else { finding.involving(kind, key) };
        }
    }
    Some(Counted { finding, entry, count: entry.count, rank, meaning: Some(meaning) })
}

/// Whether a finding of the check is about the same fault as one from the log.
fn is_same_fault(logged: &Diagnostic, found: &Diagnostic) -> bool {
    let is_same_record = logged.subject().is_some() && logged.subject() == found.subject();
    let is_same_line = logged.line.is_some() && logged.line == found.line;
    // Sources differ on whether the game counts rows from the top, so only the column is compared.
    let is_same_column = logged.line.is_none()
        && logged.x.zip(found.x).is_some_and(|(logged, found)| logged.abs_diff(found) <= 1);
    let is_vague = logged.subject().is_none() && logged.line.is_none() && logged.x.is_none();
    is_vague || is_same_record || (logged.file == found.file && (is_same_line || is_same_column))
}

/// Gives each finding the place and the words of the check's finding of the same fault, and takes
/// that one out of `checked`.
fn join_with_check(logged: &mut [Counted], found: &[Diagnostic], checked: &mut Vec<Diagnostic>) {
    let mut by_code = HashMap::<&str, Vec<&Diagnostic>>::new();
    for finding in found {
        by_code.entry(&finding.code).or_default().push(finding);
    }
    let mut joined = std::collections::HashSet::new();
    for Counted { finding, .. } in logged {
        let same = by_code.get(&*finding.code).into_iter().flatten();
        let same = same.filter(|found| is_same_fault(finding, found));
        let distance = |found: &&&Diagnostic| {
            (found.line != finding.line, found.y.zip(finding.y).map(|(a, b)| a.abs_diff(b)))
        };
        if let Some(&found) = same.min_by_key(distance) {
            joined.insert(found);
            let message = format!("{}; {}", found.message, finding.message);
            let severity = found.severity.min(finding.severity);
            *finding = Diagnostic { message, severity, ..found.clone() };
        }
    }
    checked.retain(|finding| !joined.contains(finding));
}

/// Makes one finding of those that have the same key, and says how many lines it stands for.
fn fold(mut all: Vec<Counted>, key: &dyn Fn(&Counted) -> String) -> Vec<Diagnostic> {
    all.order_by_key(|counted| (counted.finding.severity, counted.rank));
    let (mut kept, mut places) = (Vec::<Counted>::new(), HashMap::new());
    for counted in all {
        let place = *places.entry(key(&counted)).or_insert(kept.len());
        match kept.get_mut(place) {
            Some(first) => first.count += counted.count,
            None => kept.push(counted),
        }
    }
    let mut findings = Vec::new();
    for Counted { mut finding, count, .. } in kept {
        if count > 1 {
            finding.message += &format!(", and {} more like it", count - 1);
        }
        findings.push(finding);
    }
    findings
}

/// HOI4 logs an ID that it cannot find, and then the file and line that have it. Joins the two.
fn take_following_places(known: &mut Vec<Known>) {
    let mut joined = Vec::<Known>::new();
    for next in known.drain(..) {
        match joined.last_mut() {
            Some(last)
                if matches!(
                    (last.meaning, next.meaning),
                    (Meaning::Script(..), Meaning::Script(..))
                ) && last.captures.file.is_none()
                    && next.captures.file.is_some()
                    && next.entry.line == last.entry.line + 1 =>
            {
                (last.captures.file, last.captures.line) = (next.captures.file, next.captures.line);
            }
            _ => joined.push(next),
        }
    }
    *known = joined;
}

/// Reads a log, which messages call `label`. Returns its findings, with causes first.
///
/// `checked` holds what the check found in the mod. A fault that the log has too is taken out of it.
/// `has_references` says that this check has searched the scripts.
pub(crate) fn read(
    game: &dyn Game,
    folders: Option<&ModFolders>,
    (label, log): (&str, &str),
    checked: &mut Vec<Diagnostic>,
    has_references: bool,
) -> (Vec<Diagnostic>, Tally) {
    let (format, entries) = (game.log_format(), entries(log));
    let (mut tally, mut known, mut unknown) = (Tally::default(), Vec::new(), Vec::new());
    for entry in &entries {
        match recognize(&format, entry) {
            Some(line) => known.push(line),
            None => {
                let usual = if format.is_fatal { Severity::Error } else { Severity::Warning };
                let finding = codes::UNKNOWN.say_as(severity(entry, usual), quote(entry));
                let (finding, count) = (finding.in_file(label).at_line(entry.line), entry.count);
                unknown.push(Counted { finding, entry, count, rank: 0, meaning: None });
                tally.unknown += count;
            }
        }
    }
    tally.known = known.iter().map(|line| line.entry.count).sum();
    take_following_places(&mut known);
    let (mut logged, mut noise) = (Vec::new(), Vec::new());
    for line in known {
        let entry = line.entry;
        match finding(line, &format, folders) {
            Some(counted) => logged.push(counted),
            None => noise.push(entry),
        }
    }
    // A mod that cannot be read has its own error, and the log's findings keep the places they have.
    if let Some(folders) = folders.filter(|_| !logged.is_empty()) {
        let mut findings = Vec::from_iter(logged.iter_mut().map(|counted| &mut counted.finding));
        drop(game.place_findings(folders, &mut findings));
        let is_explained = |Counted { finding, .. }: &Counted| {
            checked.iter().any(|found| found.code == finding.code && is_same_fault(finding, found))
        };
        // The scripts are searched only for a line that the check has not explained.
        let options = CheckOptions { references: true, ..CheckOptions::default() };
        let found = match has_references || logged.iter().all(is_explained) {
            true => checked.clone(),
            false => game.check(folders, options).unwrap_or_default().findings,
        };
        join_with_check(&mut logged, &found, checked);
    }
    logged.retain_mut(|Counted { finding, entry, meaning, .. }| {
        match *meaning {
            Some(Meaning::FaultIfInMod(_)) if finding.file.is_none() => {
                noise.push(*entry);
                return false;
            }
            // Neither the log nor the check found the line among the mod's scripts.
            Some(Meaning::Script(rule, folder))
                if folders.is_some() && finding.line.is_none() && finding.code == rule.code =>
            {
                *finding = inherited(folder, entry, &format);
            }
            _ if finding.file.is_none() => {
                (finding.file, finding.line) = (Some(label.to_owned()), Some(entry.line));
            }
            _ => {}
        }
        true
    });
    let mut findings = fold(logged, &|Counted { finding, .. }| {
        let folder = finding.subject().filter(|_| finding.code == codes::INHERITED.code);
        format!("{} {} {folder:?}", finding.code, finding.location())
    });
    findings.extend(fold(unknown, &|counted| counted.entry.text.replace(char::is_numeric, "")));
    tally.noise = noise.iter().map(|entry| entry.count).sum();
    tally.known -= tally.noise;
    if let Some(first) = noise.first() {
        let message = format!("harmless lines: {}; for example, {}", tally.noise, quote(first));
        findings.push(codes::NOISE.say(message).in_file(label).at_line(first.line));
    }
    (findings, tally)
}
