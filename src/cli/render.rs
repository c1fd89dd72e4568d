//! Text for people: diagnostics with the line that they concern, counts, times and sizes.

use std::collections::BTreeMap;
use std::path::PathBuf;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use crate::diagnostic::{Diagnostic, Severity};
use crate::files::{Folder, Source, split_sheet};
use crate::libraries::{self, Project};
use crate::order::Order;

/// How many findings of one code are shown in full.
const SHOWN_PER_CODE: usize = 5;

/// Replaces the control characters in text from a mod or a recipe, so that a terminal does not act
/// on them. A Windows line end is only a line end.
pub(super) fn printable(text: &str) -> String {
    text.replace("\r\n", "\n").replace(|c: char| c.is_control() && !"\n\t".contains(c), "\u{FFFD}")
}

/// `1 step`, `2 steps`.
pub(super) fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// The line that ends a list of `total` items, of which only `shown` are printed.
pub(super) fn unlisted(total: usize, shown: usize) -> Option<String> {
    (total > shown).then(|| format!("... and {} more; --json lists them all\n", total - shown))
}

pub(super) fn seconds(seconds: f64) -> String {
    if seconds < 1.0 { format!("{:.0} ms", seconds * 1000.0) } else { format!("{seconds:.2} s") }
}

fn source_line(diagnostic: &Diagnostic, folders: &[Box<dyn Source>]) -> Option<String> {
    let (file, number) = (diagnostic.file.as_ref()?, diagnostic.line?.checked_sub(1)?);
    let text = folders.iter().find_map(|folder| folder.read_text(file).ok()?)?;
    text.require_text().ok()?;
    let line = text.content.split(text.newline().chars().last()?).nth(number as usize)?;
    Some(printable(line.trim_end())).filter(|line| !line.is_empty())
}

fn one(diagnostic: &Diagnostic, folders: &[Box<dyn Source>]) -> String {
    let level = match diagnostic.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Info => Level::NOTE,
    };
    let mut group = Group::with_title(
        level.primary_title(printable(&diagnostic.headline())).id(printable(&diagnostic.code)),
    );
    if let Some(line) = source_line(diagnostic, folders) {
        let indent = line.len() - line.trim_start().len();
        let column = diagnostic
            .column
            .and_then(|column| line.char_indices().nth(column.checked_sub(1)? as usize));
        let span = column.map_or(indent..line.len(), |(start, _)| {
            start
                ..line[start..]
                    .find(char::is_whitespace)
                    .map_or(line.len(), |length| start + length)
        });
        let snippet = Snippet::source(line)
            .path(diagnostic.file.as_deref().map(printable))
            .line_start(diagnostic.line.unwrap_or(1) as usize);
        group = group.element(snippet.annotation(AnnotationKind::Primary.span(span)));
    } else if let Some((file, Some(sheet))) = diagnostic.file.as_deref().map(split_sheet) {
        let row = diagnostic.line.map(|row| format!(", row {row}")).unwrap_or_default();
        group = group.element(Origin::path(printable(&format!("{file}, sheet {sheet}{row}"))));
    } else if !diagnostic.location().is_empty() {
        group = group.element(Origin::path(printable(&diagnostic.location())));
    }
    for caller in diagnostic.callers() {
        let note = format!("called from {}:{}", printable(&caller.file), caller.line);
        group = group.element(Level::NOTE.message(note));
    }
    if let Some(remedy) = &diagnostic.remedy {
        group = group.element(Level::HELP.message(printable(remedy)));
    }
    Renderer::styled().render(&[group]) + "\n\n"
}

/// Renders notes first and errors last, so that errors stay on the screen. Long runs of one code
/// are cut short.
pub(super) fn diagnostics(diagnostics: &[Diagnostic], folders: &[PathBuf]) -> String {
    let is_in_library = |finding: &Diagnostic| {
        finding.file.as_ref().is_some_and(|file| file.starts_with(libraries::PREFIX))
    };
    let has_libraries = diagnostics.iter().any(is_in_library);
    let open = |folder: &PathBuf| -> Option<Box<dyn Source>> {
        Some(match has_libraries {
            true => Box::new(Project::at(folder).ok()?.files().ok()?),
            false => Box::new(Folder::open(folder, "").ok()?),
        })
    };
    let folders: Vec<_> = folders.iter().filter_map(open).collect();
    let (mut groups, mut places) = (Vec::<Vec<&Diagnostic>>::new(), BTreeMap::new());
    for diagnostic in diagnostics {
        let place = *places.entry((diagnostic.severity, &diagnostic.code)).or_insert(groups.len());
        groups.resize_with(groups.len().max(place + 1), Vec::new);
        groups[place].push(diagnostic);
    }
    groups.order_by_key(|group| std::cmp::Reverse(group[0].severity));
    let mut text = String::new();
    for group in groups {
        let is_chatter = group[0].severity == Severity::Info && group.len() > SHOWN_PER_CODE;
        let shown = if is_chatter { 1 } else { SHOWN_PER_CODE };
        text.extend(group.iter().take(shown).map(|diagnostic| one(diagnostic, &folders)));
        if group.len() > shown {
            text += &format!(
                "... and {} more of {}; --json lists them all\n\n",
                group.len() - shown,
                printable(&group[0].code)
            );
        }
    }
    text
}
