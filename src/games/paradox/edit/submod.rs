//! Writes the descriptor that turns a set of edits into a separate mod.

use super::codes::FIELD_TEXT_INVALID;
use super::{NEW_WORLD, require_word};
use crate::diagnostic::Result;
use crate::games::paradox::Layers;

pub(crate) struct Submod {
    pub name: String,
    pub version: String,
}

impl Submod {
    /// The lines that every descriptor starts with.
    pub fn head(&self) -> Result<String> {
        if let Some(text) = [&self.name, &self.version]
            .into_iter()
            .find(|text| text.contains(|c: char| c.is_control() || "\"\\".contains(c)))
        {
            return Err(FIELD_TEXT_INVALID
                .say(format!("a descriptor cannot hold {text:?}"))
                .remedy("leave out quotes, backslashes and line breaks")
                .blaming_value(&text));
        }
        Ok(format!(
            "name=\"{}\"\nversion=\"{}\"\ntags={{\n\t\"Map\"\n}}\n",
            self.name, self.version
        ))
    }

    /// The line of a descriptor that hides the game's files in a folder.
    pub fn replace_line(folder: &str) -> String {
        format!("replace_path=\"{folder}\"")
    }

    /// The `descriptor.mod` of a mod that depends on no other, and hides the `replaced` folders.
    /// A generated map that hides the game's is a new world.
    pub fn standalone_descriptor(&self, supported: &str, replaced: &[&str]) -> Result<String> {
        for text in replaced.iter().chain([&supported]) {
            let word = text.replace(['/', '*'], "_");
            require_word(&word, "a folder or a version in a descriptor", FIELD_TEXT_INVALID)?;
        }
        let mut lines: String =
            replaced.iter().map(|folder| Self::replace_line(folder) + "\n").collect();
        if !replaced.is_empty() {
            lines.extend([NEW_WORLD, "\n"]);
        }
        Ok(format!("{}supported_version=\"{supported}\"\n{lines}", self.head()?))
    }

    /// The submod's `descriptor.mod`, which makes the game load it after the top mod of `layers`.
    pub fn descriptor(&self, layers: &Layers) -> Result<String> {
        let mut text = self.head()?;
        text.extend(
            layers
                .described("supported_version")
                .map(|version| format!("supported_version=\"{version}\"\n")),
        );
        text.extend(
            layers.described("name").map(|name| format!("dependencies={{\n\t\"{name}\"\n}}\n")),
        );
        Ok(text)
    }
}
