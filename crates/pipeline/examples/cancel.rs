//! Measures how long a clustering takes to return once it is cancelled, at moments all through a run.
//!
//!     cargo run --release --example cancel -- HITS NETWORK...

use std::error::Error;
use std::path::PathBuf;
use std::thread;
use std::time::Instant;

use asmodel_core::{Config, Control, cluster};
use asmodel_inputs::{Request, Source};

const MOMENTS: u32 = 10;

fn main() -> Result<(), Box<dyn Error>> {
    let mut paths = std::env::args_os().skip(1).map(PathBuf::from);
    let similarity = paths.next().into_iter().collect();
    let request = Request { similarity, networks: paths.map(Source::from).collect(), ..Request::default() };
    let joint = asmodel_inputs::load(&request)?.joint;
    let started = Instant::now();
    cluster(joint.clone(), &Config::default(), &Control::default())?;
    let whole = started.elapsed();
    println!("a whole run takes {whole:.2?}");
    for moment in (0..MOMENTS).map(|moment| whole * (2 * moment + 1) / (2 * MOMENTS)) {
        let control = Control::default();
        let (joint, shared) = (joint.clone(), control.clone());
        let run = thread::spawn(move || cluster(joint, &Config::default(), &shared).is_ok());
        thread::sleep(moment);
        let cancelled = Instant::now();
        control.cancel();
        let outcome = if run.join().map_err(|_| "the run panicked")? { "finished" } else { "stopped" };
        println!("cancelled at {moment:.2?}: {outcome} after {:.0?}", cancelled.elapsed());
    }
    Ok(())
}
