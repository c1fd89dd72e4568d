//! Finds the functions and fields of the reference that have some words.

use super::Section;
use crate::order::Order;

const MOST_FOUND: usize = 40;

/// The cells of a row of a Markdown table, as plain text.
fn cells(row: &str) -> Vec<String> {
    let mut plain = row.replace("[`", "`");
    while let Some(start) = plain.find("](#")
        && let Some(length) = plain[start..].find(')')
    {
        plain.replace_range(start..=start + length, "");
    }
    let plain = plain.replace("\\|", "\0").replace('`', "").replace("<br>", "; ");
    plain.split('|').skip(1).map(|cell| cell.trim().replace('\0', "|")).collect()
}

/// Lists the entries that have every word of `query`, with those first whose names have the most.
pub(super) fn search(sections: &[Section], query: &str) -> Option<String> {
    let query = query.to_lowercase();
    let words: Vec<_> = query.split_whitespace().collect();
    let mut found = Vec::new();
    for Section { name: module, text, .. } in sections {
        let (mut type_name, mut lists_fields) = ("", false);
        for line in text.lines() {
            type_name = line.strip_prefix("### Type ").unwrap_or(type_name);
            if !line.starts_with("| `") {
                lists_fields = line.starts_with("| Field") || lists_fields && line.starts_with('|');
                continue;
            }
            let (name, details) = match &cells(line)[..] {
                [name, lua_type, doc, ..] if lists_fields => {
                    (format!("{type_name}.{name}: {lua_type}"), vec![("", doc.clone())])
                }
                [name, doc, takes, gives, ..] => (
                    name.clone(),
                    vec![("", doc.clone()), ("Takes ", takes.clone()), ("Gives ", gives.clone())],
                ),
                _ => continue,
            };
            let mut entry = format!("{name}    (in {module})\n");
            let searched = format!("{entry}{}", details[0].1).to_lowercase();
            if words.iter().all(|word| searched.contains(*word)) {
                for (label, detail) in details.iter().filter(|detail| !detail.1.is_empty()) {
                    entry += &format!("    {label}{detail}\n");
                }
                let name = name.split([' ', '(']).next().unwrap_or_default().to_lowercase();
                found.push((words.iter().filter(|word| !name.contains(**word)).count(), entry));
            }
        }
    }
    found.order_by_key(|entry| entry.0);
    let mut text = String::new();
    for (_, entry) in found.iter().take(MOST_FOUND) {
        text.extend([entry.as_str(), "\n"]);
    }
    if found.len() > MOST_FOUND {
        text += &format!("... and {} more; add a word to find fewer.", found.len() - MOST_FOUND);
    }
    (!found.is_empty()).then_some(text)
}
