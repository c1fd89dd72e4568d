//! The findings that a mod has accepted with `check --accept`.

mod format1;

use serde::Deserialize;

use crate::diagnostic::{Diagnostic, Known, Likeness, Result, remove_known};
use crate::order::Order;

const FORMAT: u32 = 2;

#[derive(Deserialize)]
struct BaselineFile {
    format: u32,
    #[serde(default)]
    accepted: serde_json::Value,
}

pub(super) enum Baseline {
    Format1(Vec<format1::Entry>),
    Current(Vec<Known>),
}

impl Baseline {
    pub fn parse(text: &str) -> Result<Self> {
        let invalid = |cause: String| {
            Diagnostic::error("BASELINE_INVALID", format!("the baseline cannot be read: {cause}"))
                .remedy("write it again with `icbm-run check --accept`, or delete it")
        };
        let BaselineFile { format, accepted } = serde_json::from_str(text)
            .map_err(|error| invalid(error.to_string()).at_line(error.line().max(1) as u32))?;
        let baseline = match format {
            1 => serde_json::from_value(accepted).map(Self::Format1),
            FORMAT => serde_json::from_value(accepted).map(Self::Current),
            _ => {
                let cause = format!("it is of format {format}, from a later version");
                return Err(invalid(cause).remedy("update icbm-run"));
            }
        };
        baseline.map_err(|error| invalid(error.to_string()))
    }

    /// The text of a baseline that accepts these findings, one per line so that it diffs well.
    pub fn text(findings: &[Diagnostic]) -> String {
        let mut known: Vec<_> = findings.iter().map(Known::from).collect();
        known.order_by(Ord::cmp);
        let lines: Vec<_> =
            known.iter().map(|entry| serde_json::json!(entry).to_string()).collect();
        format!("{{\"format\": {FORMAT}, \"accepted\": [\n{}\n]}}\n", lines.join(",\n"))
    }

    /// Removes the accepted findings. `identify` names a finding's file as the baseline does.
    pub fn apply(&self, findings: &mut Vec<Diagnostic>, identify: &dyn Fn(&Diagnostic) -> Known) {
        let migrated;
        let accepted = match self {
            Self::Current(accepted) => accepted,
            Self::Format1(entries) => {
                migrated = format1::migrate(entries, findings, identify);
                &migrated
            }
        };
        // The place only decides which of several findings with one subject is the new one.
        remove_known(findings, accepted, identify, &[Likeness::Exact, Likeness::FileAndSubjects]);
    }
}
