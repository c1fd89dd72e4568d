//! Rounds the outlines of a label map, by letting the pixels around each one vote.

use super::{Labels, Size, Surface, push_run};

const MAX_RADIUS: f64 = 64.0;

/// Weights, summed by label.
#[derive(Default)]
struct Votes(Vec<(u32, f32)>);

impl Votes {
    #[inline]
    fn add(&mut self, label: u32, weight: f32) {
        match self.0.iter_mut().find(|vote| vote.0 == label) {
            Some(vote) => vote.1 += weight,
            None => self.0.push((label, weight)),
        }
    }

    /// Returns the label with the most weight (the first on a tie), and clears the votes.
    fn winner(&mut self) -> u32 {
        let best = self.0.drain(..).reduce(|best, vote| if vote.1 > best.1 { vote } else { best });
        best.map_or(0, |best| best.0)
    }
}

impl Labels {
    /// Resizes the labels and smooths their outlines. Each pixel takes the label with the most
    /// weight within `radius` source pixels (1 to 64), so smaller specks vanish.
    #[must_use]
    pub fn smooth(&self, size: Size, radius: f64, surface: Surface) -> Self {
        let old = self.size();
        let radius = radius.clamp(1.0, MAX_RADIUS);
        let scale = f64::from(old.width) / f64::from(size.width);
        let weight = |away: f64| (1.0 - (away / radius).powi(2)).max(0.0).powi(2) as f32;
        // The old pixels whose middles are nearer than the radius to a place.
        let window = |at: f64| (at - radius).floor() as i64 + 1..(at + radius).ceil() as i64;
        Self::from_rows(size, |y, runs| {
            let down = size.center(0, y).y * f64::from(old.height) - 0.5;
            let rows: Vec<_> = window(down)
                .map(|row| (self.row(old.row(row)), weight(row as f64 - down)))
                .collect();

            // Sum each stretch of old columns over the rows once.
            let mut ends: Vec<u32> = rows.iter().flat_map(|row| row.0).map(|run| run.end).collect();
            ends.sort_unstable();
            ends.dedup();
            let mut cursors = vec![0; rows.len()];
            let mut stretch_of = Vec::with_capacity(old.width as usize);
            let (mut sums, mut stretches, mut votes) = (Vec::new(), Vec::new(), Votes::default());
            for &end in &ends {
                for ((row, weight), cursor) in rows.iter().zip(&mut cursors) {
                    *cursor += usize::from(row[*cursor].end < end);
                    votes.add(row[*cursor].label, *weight);
                }
                stretch_of.resize(end as usize, stretches.len());
                let first = sums.len();
                sums.extend_from_slice(&votes.0);
                stretches.push((first..sums.len(), votes.winner()));
            }

            let mut x = 0;
            while x < size.width {
                let across = (f64::from(x) + 0.5) * scale - 0.5;
                let columns = window(across);
                let stretch = |column| stretch_of[old.column(column, surface) as usize];
                let first = stretch(columns.start);
                if columns.start >= 0 && columns.end <= ends[first].into() {
                    // Nothing changes until the window reaches the end of this stretch.
                    let until = (f64::from(ends[first]) - radius + 0.5) / scale - 0.5;
                    x = (until as u32).clamp(x + 1, size.width);
                    push_run(runs, x, stretches[first].1);
                    continue;
                }
                let label = stretches[first].1;
                x += 1;
                if columns.clone().all(|column| stretches[stretch(column)].1 == label) {
                    push_run(runs, x, label);
                    continue;
                }
                for column in columns {
                    let share = weight(column as f64 - across);
                    for &(label, sum) in &sums[stretches[stretch(column)].0.clone()] {
                        votes.add(label, sum * share);
                    }
                }
                push_run(runs, x, votes.winner());
            }
        })
    }
}
