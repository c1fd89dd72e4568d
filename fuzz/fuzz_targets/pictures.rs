#![no_main]

use icbm_run_fuzz::{pictures, run, start};

libfuzzer_sys::fuzz_target!(init: start(), |bytes: &[u8]| run(pictures, bytes));
