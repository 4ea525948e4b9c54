//! Ending on a signal without leaving unfinished files behind.

use std::{io, thread};

use signal_hook::consts::{SIGINT, SIGTERM, SIGXFSZ};
use signal_hook::iterator::Signals;
use signal_hook::low_level::emulate_default_handler;

/// Removes unfinished output on an interrupt, then dies of the signal, so that a calling shell loop stops too.
pub fn watch() -> io::Result<()> {
    // Once SIGXFSZ is caught, a write past a file size limit fails like one to a full disk.
    let mut signals = Signals::new([SIGINT, SIGTERM, SIGXFSZ])?;
    thread::Builder::new().spawn(move || {
        for signal in signals.forever().filter(|&signal| signal != SIGXFSZ) {
            asmodel_inputs::abandon_searches();
            asmodel_pipeline::atomic::abandon(|| drop(emulate_default_handler(signal)));
        }
    })?;
    Ok(())
}
