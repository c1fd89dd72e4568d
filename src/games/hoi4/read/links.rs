//! Adjacencies with their rules, supply nodes and railways.

use super::{Findings, top_blocks, written};
use crate::diagnostic::Rule;
use crate::games::hoi4::codes;
use crate::games::hoi4::model::{AdjacencyRule, Files, Links, Railway, SupplyNode};
use crate::games::paradox::{Document, Documents, Item, Place, adjacencies, table};

pub(super) fn read(documents: &Documents, files: &Files, findings: &mut Findings) -> Links {
    let mut links = Links::default();
    if let Some(file) = files.adjacencies {
        links.adjacencies = adjacencies::read(&documents[file], findings);
    }
    if let Some(file) = files.adjacency_rules {
        links.rules = rules(&documents[file], findings);
    }
    if let Some(file) = files.supply_nodes {
        let form = (codes::SUPPLY_NODE_ROW_MALFORMED, "a level and a province");
        links.supply_nodes = numbers(&documents[file], form, findings, |row, place| match *row {
            [level, province] => Some(SupplyNode { level, province, place }),
            _ => None,
        });
    }
    if let Some(file) = files.railways {
        let form = (codes::RAILWAY_ROW_MALFORMED, "a level, a count and the provinces");
        links.railways = numbers(&documents[file], form, findings, |row, place| match *row {
            [level, count, _, ..] => {
                Some(Railway { level, count, provinces: row[2..].to_vec(), place })
            }
            _ => None,
        });
    }
    links
}

/// Reads rows of whole numbers between spaces.
fn numbers<T>(
    file: &Document,
    (rule, form): (Rule, &str),
    findings: &mut Findings,
    record: impl Fn(&[u32], Place) -> Option<T>,
) -> Vec<T> {
    let read = |row: table::Row| {
        let numbers: Option<Vec<_>> = row.text.split_whitespace().map(table::id).collect();
        numbers.and_then(|numbers| record(&numbers, row.place)).or_else(|| {
            let message = format!("the row is not {form}, as whole numbers between spaces");
            findings.push(file.at(row.place.line, rule.say(message)));
            None
        })
    };
    table::rows(file).filter_map(read).collect()
}

fn rules(file: &Document, findings: &mut Findings) -> Vec<AdjacencyRule> {
    let script = file.script(findings);
    let read = |rule: Item| {
        let Some(name) = rule.get("name").and_then(Item::text) else {
            findings.push(
                file.at(rule.line(), codes::ADJACENCY_RULE_INVALID.say("this rule has no `name`")),
            );
            return None;
        };
        let named = rule.all("required_provinces").flat_map(Item::values).chain(rule.get("icon"));
        let provinces = named.filter_map(|item| Some(written(item, item.id()?))).collect();
        Some(AdjacencyRule { name: name.to_owned(), provinces, place: rule.place() })
    };
    top_blocks(&script, "adjacency_rule").into_iter().filter_map(read).collect()
}
