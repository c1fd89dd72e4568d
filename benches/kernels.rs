//! Times work within one process, for `scripts/bench`, and prints the seconds and the answers as JSON.

use std::hint::black_box;
use std::time::Instant;
use std::{env, fs};

use anyhow::Result;
use icbm_run::kernels::{self, Timer};
use jomini::{TextTape, TextToken};
use serde_json::{Value, json};

const RUNS: usize = 9;

/// The seconds of the fastest run.
fn best(work: &mut dyn FnMut()) -> f64 {
    let run = |_| {
        let started = Instant::now();
        work();
        started.elapsed().as_secs_f64()
    };
    (0..RUNS).map(run).fold(f64::INFINITY, f64::min)
}

/// Copies into memory that is in use already, which is the fastest case.
fn memcpy(timer: Timer, bytes: &[u8]) {
    let mut copy = bytes.to_vec();
    timer(&mut || black_box(&mut copy).copy_from_slice(black_box(bytes)));
}

/// The number of keys, tags and plain values in each script that jomini reads.
fn jomini(timer: Timer, files: &[Vec<u8>]) -> Vec<Option<usize>> {
    let parse = |bytes: &Vec<u8>| drop(black_box(TextTape::from_slice(bytes)));
    let is_word = |token: &&TextToken| {
        matches!(token, TextToken::Unquoted(_) | TextToken::Quoted(_) | TextToken::Header(_))
    };
    let words = |bytes: &Vec<u8>| {
        Some(TextTape::from_slice(bytes).ok()?.tokens().iter().filter(is_word).count())
    };
    timer(&mut || files.iter().for_each(parse));
    files.iter().map(words).collect()
}

/// The files that a file lists, one a line.
fn listed(list: &str) -> Result<Vec<Vec<u8>>> {
    Ok(fs::read_to_string(list)?.lines().map(fs::read).collect::<Result<_, _>>()?)
}

fn main() -> Result<()> {
    let arguments: Vec<_> = env::args().skip(1).collect();
    let mut seconds = 0.0;
    let timer = &mut |work: &mut dyn FnMut()| seconds = best(work);
    let answer = match Vec::from_iter(arguments.iter().map(String::as_str))[..] {
        ["scan", bitmap, colors] => {
            json!(kernels::scan(timer, fs::read(bitmap)?, fs::read(colors)?.as_chunks().0)?)
        }
        ["parse", list] => json!(kernels::parse(timer, &listed(list)?)?),
        ["trace", mask] => json!(kernels::trace(timer, &fs::read(mask)?)?),
        ["rasterize", areas, width] => {
            json!(kernels::rasterize(timer, &fs::read(areas)?, width.parse()?)?)
        }
        ["memcpy", file] => {
            memcpy(timer, &fs::read(file)?);
            Value::Null
        }
        ["jomini", list] => json!(jomini(timer, &listed(list)?)),
        _ => {
            eprintln!("Run scripts/bench, which gives this program its inputs.");
            return Ok(());
        }
    };
    println!("{}", json!([seconds, answer]));
    Ok(())
}
