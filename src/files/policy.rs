//! The findings that a mod or a recipe leaves out of reports: an ignore list and a baseline.

use globset::{GlobBuilder, GlobMatcher};

use super::baseline::Baseline;
use super::{Source, Text, merge_conflict};
use crate::diagnostic::{Diagnostic, Known, Result, Rule};

/// An unknown code within this edit distance of a known one is taken to be a misspelling.
const MAX_TYPOS: usize = 2;
/// A short code is allowed fewer typos: one per this many letters.
const LETTERS_PER_TYPO: usize = 8;

/// One entry of an ignore list: a pattern of codes, and optionally a pattern of files.
struct Silence {
    code: GlobMatcher,
    files: Option<GlobMatcher>,
    /// Whether `files` may start at any folder. A recipe has mods in several folders.
    starts_anywhere: bool,
}

/// What to leave out of a report.
#[derive(Default)]
pub(crate) struct Policy {
    silences: Vec<Silence>,
    baseline: Option<Baseline>,
    /// The text before the path of a mod's file in a finding, such as `mod/` in a recipe.
    mod_prefix: String,
}

impl Policy {
    /// The file that lists what to silence, one entry a line.
    const IGNORE_FILE: &str = "icbm-run.ignore";
    pub const BASELINE_FILE: &str = "icbm-run.baseline.json";

    /// The policy that a mod keeps in its top folder. Misspellings of `rules` are refused.
    pub fn of_mod(top: &dyn Source, rules: &[Rule<&str>], with_baseline: bool) -> Result<Self> {
        let label = top.label(Self::IGNORE_FILE);
        let mod_prefix = label.strip_suffix(Self::IGNORE_FILE).unwrap_or_default().to_owned();
        let mut policy = Self { mod_prefix, ..Self::default() };
        policy.read_list(top, rules, false)?;
        if with_baseline && let Some(text) = read(top, Self::BASELINE_FILE)? {
            let label = top.label(Self::BASELINE_FILE);
            policy.baseline = Some(Baseline::parse(&text).map_err(|error| error.in_file(label))?);
        }
        Ok(policy)
    }

    /// The ignore list in a recipe's folder. Misspellings of `rules` are refused.
    pub fn of_recipe(folder: &dyn Source, rules: &[Rule<&str>]) -> Result<Self> {
        let mut policy = Self::default();
        policy.read_list(folder, rules, true)?;
        Ok(policy)
    }

    /// Adds the ignore list in a recipe's folder. The host checks its spelling, once for each build.
    pub fn with_recipe(mut self, folder: &dyn Source) -> Result<Self> {
        self.read_list(folder, &[], true)?;
        Ok(self)
    }

    /// Reads a folder's ignore list. It may name codes of a library or a recipe, which `rules`
    /// lack.
    fn read_list(
        &mut self,
        folder: &dyn Source,
        rules: &[Rule<&str>],
        starts_anywhere: bool,
    ) -> Result<()> {
        let list = read(folder, Self::IGNORE_FILE)?.unwrap_or_default();
        for (number, line) in (1..).zip(list.replace("\r\n", "\n").split(['\r', '\n'])) {
            let entry = line.split('#').next().unwrap_or_default();
            if !entry.trim().is_empty() {
                let is_typo = |code: &str| rules.iter().any(|rule| resembles(code, rule.code));
                let silence = Silence::parse(entry, rules, &is_typo).map_err(|error| {
                    error.in_file(folder.label(Self::IGNORE_FILE)).at_line(number)
                })?;
                self.silences.push(Silence { starts_anywhere, ..silence });
            }
        }
        Ok(())
    }

    /// Adds an entry that was given for one check, so its code must be one of `rules`.
    pub fn silence(&mut self, entry: &str, rules: &[Rule<&str>]) -> Result<()> {
        let silence = Silence::parse(entry, rules, &|_| true);
        self.silences.push(silence.map_err(|error| error.blaming_value(&entry))?);
        Ok(())
    }

    /// The code among `rules` that an ignore list would take this unknown code to mean.
    pub fn mistaken_for<'a>(code: &str, rules: &[Rule<&'a str>]) -> Option<&'a str> {
        rules.iter().map(|rule| rule.code).find(|known| resembles(code, known))
    }

    /// The text of a baseline that accepts these findings.
    pub fn baseline(findings: &[Diagnostic]) -> String {
        Baseline::text(findings)
    }

    /// A finding's file, relative to the mod's top folder.
    fn path<'a>(&self, finding: &'a Diagnostic) -> Option<&'a str> {
        let file = finding.file.as_deref()?;
        Some(file.strip_prefix(&self.mod_prefix).unwrap_or(file))
    }

    /// Whether the ignore list names a finding.
    pub fn silences(&self, finding: &Diagnostic) -> bool {
        self.silences.iter().any(|silence| silence.covers(&finding.code, self.path(finding)))
    }

    /// Removes what is silenced or accepted, and returns how many findings that was.
    pub fn apply(&self, findings: &mut Vec<Diagnostic>) -> usize {
        let before = findings.len();
        findings.retain(|finding| !self.silences(finding));
        if let Some(baseline) = &self.baseline {
            baseline.apply(findings, &|finding| Known {
                file: self.path(finding).unwrap_or_default().to_owned(),
                ..finding.into()
            });
        }
        let silenced = before - findings.len();
        Diagnostic::drop_idle_headings(findings);
        silenced
    }

    /// Removes the silenced warnings and notes. Errors stay, because they say why an operation
    /// failed.
    pub fn apply_to_remarks(&self, findings: &mut Vec<Diagnostic>) -> usize {
        let before = findings.len();
        findings.retain(|finding| finding.is_error() || !self.silences(finding));
        before - findings.len()
    }
}

impl Silence {
    /// Reads `CODE` or `CODE FILES`, where `*` stands for any text. `is_typo` decides whether a code
    /// that `rules` lack is an error. It gets that code in capitals.
    fn parse(entry: &str, rules: &[Rule<&str>], is_typo: &dyn Fn(&str) -> bool) -> Result<Self> {
        let invalid = |message: String| {
            Diagnostic::error("SILENCE_INVALID", message).remedy("write a code such as MAP_RIVER_BLOCK or MAP_RIVER_*, and after it, if you like, the files")
        };
        let pattern = |text: &str| {
            let glob =
                GlobBuilder::new(&text.trim().replace('\\', "/")).case_insensitive(true).build();
            glob.map(|glob| glob.compile_matcher()).map_err(|error| invalid(error.to_string()))
        };
        let (text, files) = entry.trim().split_once(char::is_whitespace).unzip();
        let text = text.unwrap_or(entry.trim());
        let code = pattern(text)?;
        if !rules.iter().any(|rule| code.is_match(rule.code)) && is_typo(&text.to_uppercase()) {
            return Err(invalid(format!("icbm-run has no code `{text}`"))
                .suggest(text, rules.iter().map(|rule| rule.code)));
        }
        Ok(Self { code, files: files.map(pattern).transpose()?, starts_anywhere: false })
    }

    fn covers(&self, code: &str, path: Option<&str>) -> bool {
        if !self.code.is_match(code) {
            return false;
        }
        let Some(files) = &self.files else { return true };
        let Some(path) = path else { return false };
        let mut tails = path.match_indices('/').map(|(slash, _)| &path[slash + 1..]);
        files.is_match(path) || self.starts_anywhere && tails.any(|tail| files.is_match(tail))
    }
}

fn read(folder: &dyn Source, name: &str) -> Result<Option<String>> {
    let Some(bytes) = folder.read(name)? else { return Ok(None) };
    let text = Text::plain(bytes).and_then(|text| merge_conflict(&text).map_or(Ok(text), Err));
    text.map(Some).map_err(|error| error.in_file(folder.label(name)))
}

/// Whether an unknown code or pattern seems to be meant as the known code `ours`: it lacks only the
/// first word, or it differs by a typo.
fn resembles(code: &str, ours: &str) -> bool {
    let is_near = |given: &str, meant: &str| {
        strsim::osa_distance(given, meant) <= MAX_TYPOS.min(given.len() / LETTERS_PER_TYPO)
    };
    match code.strip_suffix('*') {
        Some(start) => (1..=ours.len()).any(|length| is_near(start, &ours[..length])),
        None => {
            let name = ours.split_once('_').map(|(_, name)| name);
            is_near(code, ours) || code.contains('_') && name == Some(code)
        }
    }
}
