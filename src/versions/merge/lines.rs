//! Merges sequences, such as the lines of a text, as version control does.

use std::ops::Range;

use imara_diff::{Algorithm, Diff, InternedInput};

use super::{BASE, Merger, OURS, THEIRS, pick};

/// The histogram algorithm pairs lines best, but its time can grow with the square of their number.
const MOST_FOR_HISTOGRAM: usize = 5000;

/// Where one side replaced a part of the base, and by how many items that changed the length.
struct Replacement {
    side: usize,
    range: Range<usize>,
    growth: isize,
}

/// Cuts three sequences into matching parts. Between two parts that a side changed, there is always
/// one that neither changed.
pub(crate) fn parts(versions: [&[&str]; 3]) -> Vec<[Range<usize>; 3]> {
    let mut replacements = Vec::new();
    for side in [OURS, THEIRS] {
        let mut input = InternedInput::<&str>::default();
        input.update_before(versions[BASE].iter().copied());
        input.update_after(versions[side].iter().copied());
        let is_long = versions[BASE].len().min(versions[side].len()) > MOST_FOR_HISTOGRAM;
        let algorithm = if is_long { Algorithm::Myers } else { Algorithm::Histogram };
        let mut diff = Diff::compute(algorithm, &input);
        diff.postprocess_no_heuristic(&input);
        for hunk in diff.hunks() {
            let growth = hunk.after.len() as isize - hunk.before.len() as isize;
            let range = hunk.before.start as usize..hunk.before.end as usize;
            replacements.push(Replacement { side, range, growth });
        }
    }
    replacements.sort_unstable_by_key(|replacement| replacement.range.start);
    let (mut parts, mut done, mut growths) = (Vec::new(), [0; 3], [0; 3]);
    let mut cut = |end: usize, growths: [isize; 3]| {
        let ends = growths.map(|growth| end.saturating_add_signed(growth));
        parts.push([0, 1, 2].map(|at| done[at]..ends[at]));
        done = ends;
    };
    let mut pending = replacements.iter().peekable();
    while let Some(first) = pending.peek() {
        let mut end = first.range.start;
        cut(end, growths);
        while let Some(next) = pending.next_if(|next| next.range.start <= end) {
            end = end.max(next.range.end);
            growths[next.side] += next.growth;
        }
        cut(end, growths);
    }
    cut(versions[BASE].len(), growths);
    parts
}

/// Merges three texts line by line.
pub(crate) fn merge<'t>(merger: &mut Merger<'t>, texts: [&'t str; 3]) -> String {
    merge_with(merger, texts, &|_| None)
}

/// The same, where `settle` may combine the versions of a part that both sides changed.
pub(crate) fn merge_with<'t>(
    merger: &mut Merger<'t>,
    texts: [&'t str; 3],
    settle: &dyn Fn([&str; 3]) -> Option<String>,
) -> String {
    let lines = texts.map(|text| Vec::from_iter(text.split_inclusive('\n')));
    let (mut merged, mut rests) = (String::new(), texts);
    for ranges in parts(lines.each_ref().map(Vec::as_slice)) {
        let part = [0, 1, 2].map(|at| {
            let length = lines[at][ranges[at].clone()].iter().map(|line| line.len()).sum();
            let (part, rest) = rests[at].split_at(length);
            rests[at] = rest;
            part
        });
        let settled = pick(part).map(str::to_owned).or_else(|| settle(part));
        merged += settled.as_deref().unwrap_or_else(|| merger.clash(part));
    }
    merged
}
