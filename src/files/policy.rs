//! Findings that a mod has chosen not to hear of: whole codes, and a baseline of known faults.

use std::collections::BTreeMap;

use globset::{GlobBuilder, GlobMatcher};
use serde::{Deserialize, Serialize};

use super::{Source, Text};
use crate::diagnostic::{Diagnostic, Result, Rule};
use crate::order::Order;

const BASELINE_FORMAT: u32 = 1;

/// A code, or a pattern of codes, to be silent about; in some files, or in all.
struct Silence {
    code: GlobMatcher,
    files: Option<GlobMatcher>,
}

/// Code, file and message. Lines are left out, so that a baseline outlasts edits above a fault.
type Fingerprint = (String, String, String);

#[derive(Serialize, Deserialize)]
struct Baseline {
    format: u32,
    accepted: Vec<Fingerprint>,
}

/// What to leave out of a report.
#[derive(Default)]
pub(crate) struct Policy {
    silences: Vec<Silence>,
    /// How many times each finding was there when it was accepted.
    accepted: BTreeMap<Fingerprint, usize>,
}

impl Policy {
    /// The file in a mod's top folder that lists what to silence, one entry a line.
    const IGNORE_FILE: &str = "icbm-run.ignore";
    pub const BASELINE_FILE: &str = "icbm-run.baseline.json";

    /// The policy that a mod keeps in its top folder.
    pub fn of_mod(top: &dyn Source, rules: &[Rule], with_baseline: bool) -> Result<Self> {
        let read = |name: &str| -> Result<Option<String>> {
            top.read(name)?
                .map(Text::plain)
                .transpose()
                .map_err(|error| error.in_file(top.label(name)))
        };
        let mut policy = Self::default();
        policy.read_ignore_file(&read(Self::IGNORE_FILE)?.unwrap_or_default(), rules)?;
        if let Some(text) = read(Self::BASELINE_FILE)?.filter(|_| with_baseline) {
            policy.read_baseline(&text)?;
        }
        Ok(policy)
    }

    /// Adds `CODE` or `CODE FILES`, where `*` stands for any text. The code must be one of `rules`.
    pub fn silence(&mut self, entry: &str, rules: &[Rule]) -> Result<()> {
        let invalid = |message: String| {
            Diagnostic::error("SILENCE_INVALID", message).remedy("write a code such as MAP_RIVER_BLOCK or MAP_RIVER_*, and after it, if you like, the files")
        };
        let pattern = |text: &str| {
            let glob =
                GlobBuilder::new(&text.trim().replace('\\', "/")).case_insensitive(true).build();
            glob.map(|glob| glob.compile_matcher()).map_err(|error| invalid(error.to_string()))
        };
        let (code, files) = entry.trim().split_once(char::is_whitespace).unzip();
        let code = code.unwrap_or(entry.trim());
        let silence = Silence { code: pattern(code)?, files: files.map(pattern).transpose()? };
        if !rules.iter().any(|rule| silence.code.is_match(rule.code)) {
            return Err(invalid(format!("no check has the code `{code}`"))
                .suggest(code, rules.iter().map(|rule| rule.code)));
        }
        self.silences.push(silence);
        Ok(())
    }

    /// Adds each line of an ignore file. `#` starts a comment.
    fn read_ignore_file(&mut self, text: &str, rules: &[Rule]) -> Result<()> {
        for (number, line) in (1..).zip(text.replace("\r\n", "\n").split(['\r', '\n'])) {
            let entry = line.split('#').next().unwrap_or_default();
            if !entry.trim().is_empty() {
                self.silence(entry, rules)
                    .map_err(|error| error.in_file(Self::IGNORE_FILE).at_line(number))?;
            }
        }
        Ok(())
    }

    fn read_baseline(&mut self, text: &str) -> Result<()> {
        let invalid = |cause: String| {
            Diagnostic::error("BASELINE_INVALID", format!("the baseline cannot be read: {cause}"))
                .in_file(Self::BASELINE_FILE)
                .remedy("write it anew with `icbm-run check --accept`, or delete it")
        };
        let baseline: Baseline =
            serde_json::from_str(text).map_err(|error| invalid(error.to_string()))?;
        if baseline.format != BASELINE_FORMAT {
            return Err(invalid(format!(
                "it is of format {}, from a later version",
                baseline.format
            )));
        }
        baseline
            .accepted
            .into_iter()
            .for_each(|entry| *self.accepted.entry(entry).or_default() += 1);
        Ok(())
    }

    /// A baseline file that accepts these findings, one a line so that its changes read well.
    pub fn baseline(findings: &[Diagnostic]) -> String {
        let mut lines: Vec<_> = findings
            .iter()
            .map(|finding| serde_json::json!(fingerprint(finding)).to_string())
            .collect();
        lines.order_by(Ord::cmp);
        format!("{{\"format\": {BASELINE_FORMAT}, \"accepted\": [\n{}\n]}}\n", lines.join(",\n"))
    }

    /// Removes what is silenced or accepted, and says how many that was.
    pub fn apply(&self, findings: &mut Vec<Diagnostic>) -> usize {
        let (before, mut allowance) = (findings.len(), self.accepted.clone());
        findings.retain(|finding| {
            let is_silenced = self.silences.iter().any(|Silence { code, files }| {
                let is_in_files = |files: &GlobMatcher| {
                    finding.file.as_ref().is_some_and(|file| files.is_match(file))
                };
                code.is_match(&*finding.code) && files.as_ref().is_none_or(is_in_files)
            });
            let left = if is_silenced || allowance.is_empty() {
                None
            } else {
                allowance.get_mut(&fingerprint(finding))
            };
            !is_silenced && left.filter(|left| **left > 0).map(|left| *left -= 1).is_none()
        });
        before - findings.len()
    }
}

fn fingerprint(finding: &Diagnostic) -> Fingerprint {
    let (mut message, mut in_line_number) = (String::new(), false);
    for letter in finding.message.chars() {
        in_line_number = letter.is_ascii_digit()
            && (in_line_number || message.ends_with(':') || message.ends_with("line "));
        message.extend((!in_line_number).then_some(letter));
    }
    (finding.code.to_string(), finding.file.clone().unwrap_or_default(), message)
}
