//! Writing millions of nodes or edges on all threads.

use std::io::{self, Write};

use rayon::prelude::*;

const PER_TASK: usize = 1024;
/// Elements formatted before any is written, which bounds the text held in memory.
const PER_WRITE: usize = 32 * PER_TASK;

/// Writes `elements` in order. `format` is given each with its index.
pub fn write_each<T: Sync>(
    elements: &[T],
    out: &mut dyn Write,
    format: impl Fn(usize, &T, &mut Vec<u8>) -> io::Result<()> + Sync,
) -> io::Result<()> {
    for (first, batch) in (0..).step_by(PER_WRITE).zip(elements.chunks(PER_WRITE)) {
        let text = |(task, chunk): (usize, &[T])| {
            let mut text = Vec::new();
            for (index, element) in (first + task * PER_TASK..).zip(chunk) {
                format(index, element, &mut text)?;
            }
            Ok(text)
        };
        let texts: Vec<_> = batch.par_chunks(PER_TASK).enumerate().map(text).collect::<io::Result<_>>()?;
        texts.iter().try_for_each(|text| out.write_all(text))?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn elements_keep_their_order_and_indices_across_batches() {
        let (elements, mut out) = (Vec::from_iter(0..2 * PER_WRITE + 5), Vec::new());
        write_each(&elements, &mut out, |index, element, out| writeln!(out, "{index} {element}")).unwrap();
        let expected: String = elements.iter().map(|element| format!("{element} {element}\n")).collect();
        assert!(out == expected.as_bytes());
    }
}
