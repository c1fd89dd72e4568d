//! Lays the reference out as one page, or as an index with a page for each module.

use super::{GLOBALS, Reference, anchor};

/// Starts each page of a folder, so that a later run knows which files it may replace.
pub(crate) const PAGE_MARK: &str =
    "<!-- Written by `icbm-run reference --out`. Changes here are lost. -->";

const INTRODUCTION: &str = "# Lua reference

This reference lists everything that a recipe can call. `step`, `option`, `here`, `fs`, `out` and `log`
are always available. Load any other module with `require`, as in `local image = require \"image\"`.

A `?` after a name means that you may leave the value out, or that it may be `nil`. `T[]` is a list of `T`,
and `A|B` is either `A` or `B`. To search the reference, run `icbm-run reference` with some words.

What is listed here keeps working in later releases. Other built-in modules may change.
";

/// Stands for each built-in module that no group names, which is a game's.
const GAMES: &str = "*";
/// Stands for each module whose name ends with this.
pub(super) const CORE: &str = ".core";
/// The headings of the index with their modules, the everyday ones first.
const GROUPS: [(&str, &[&str]); 5] = [
    ("Everyday modules", &[GLOBALS, "world", "export", GAMES, "fs", "out", "log"]),
    ("Pictures and shapes", &["image", "mask", "heights", "labels", "shapes", "view", "navigator"]),
    ("Files and data", &["tables", "json", "paradox", "zip"]),
    ("For the authors of rules and libraries", &["house", "expect", "settings", "scope", "text"]),
    ("Low-level modules", &[CORE]),
];

/// The number of a module's group, and its place in that group. Libraries come after all groups.
pub(super) fn rank(module: &str, is_library: bool) -> (usize, usize) {
    let find = |wanted: &str| {
        GROUPS.iter().enumerate().find_map(|(group, (_, modules))| {
            Some((group, modules.iter().position(|name| *name == wanted)?))
        })
    };
    let found = find(if module.ends_with(CORE) { CORE } else { module }).or_else(|| find(GAMES));
    found.filter(|_| !is_library).unwrap_or((GROUPS.len(), 0))
}

/// The first sentence of a module's description.
fn summary(doc: &str) -> String {
    let line = doc.split("\n\n").next().unwrap_or_default().replace('\n', " ");
    line.split_inclusive(". ").next().unwrap_or_default().trim().replace('|', "\\|")
}

impl Reference {
    /// The introduction and the list of modules. `link` gives the address of a module.
    fn index(&self, link: fn(&str) -> String) -> String {
        let (mut text, mut last_group) = (INTRODUCTION.to_owned(), None);
        for section in &self.sections {
            if last_group.replace(section.group) != Some(section.group) {
                let heading = GROUPS.get(section.group).map_or("Your libraries", |group| group.0);
                text += &format!("\n| {heading} | Purpose |\n|---|---|\n");
            }
            let name = &section.name;
            text += &format!("| [{name}]({}) | {} |\n", link(name), summary(&section.doc));
        }
        text
    }

    /// The whole reference as one page.
    pub fn page(&self) -> String {
        let mut text = self.index(|module| format!("#{}", anchor(module)));
        for section in &self.sections {
            text.extend(["\n", section.text.as_str()]);
        }
        text
    }

    /// Points each link to a type of another module at that module's page.
    fn link_across_pages(&self, module: &str, line: &str) -> String {
        let mut pieces = line.split("](#type-");
        let mut text = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let home = self.homes.get(piece.split(')').next().unwrap_or_default());
            text += &match home.filter(|home| home.as_str() != module) {
                Some(home) => format!("]({home}.md#type-{piece}"),
                None => format!("](#type-{piece}"),
            };
        }
        text
    }

    /// The file name and the text of the index and of each module's page.
    pub fn pages(&self) -> Vec<(String, String)> {
        let index = self.index(|module| format!("{module}.md"));
        let mut pages = vec![("README.md".to_owned(), format!("{PAGE_MARK}\n{index}"))];
        for section in &self.sections {
            let mut text = format!("{PAGE_MARK}\n[Lua reference](README.md)\n\n");
            for line in section.text.lines() {
                // The module's heading becomes the title, so every heading rises by one level.
                let line = if line.starts_with("##") { &line[1..] } else { line };
                text += &self.link_across_pages(&section.name, line);
                text.push('\n');
            }
            pages.push((format!("{}.md", section.name), text));
        }
        pages
    }
}
