//! `comparison.bin`, the file in which a comparison leaves its result for later commands.
//!
//! It holds a signature that ends in the format's version, the CRC-32 of the rest, and two byte strings in bincode: the
//! clustering as in `clusters.bin`, and the findings. The types here are frozen. The findings are the records that
//! release 0.2.0 put into a pickle, followed by the fields that were added since.

use std::io::{self, Write};

use asmodel_compare::{Change, Comparison, Depth, Reason, Status};
use bincode::config::standard;
use bincode::serde::{decode_from_slice, encode_to_vec};
use serde::{Deserialize, Serialize};

/// The file's name in a comparison's directory.
pub const COMPARISON: &str = "comparison.bin";
const SIGNATURE: &[u8] = b"asmodel comparison 1\n";
/// Stored by index.
const REASONS: [Reason; 4] =
    [Reason::NotMeasured, Reason::BaitsNotTried, Reason::NotSignificant, Reason::LowPower];

#[derive(Serialize, Deserialize)]
enum StoredStatus {
    Shared,
    Rewired,
    Specific(usize),
    Undecided,
}

#[derive(Serialize, Deserialize)]
struct StoredChange {
    members: Vec<u32>,
    status: StoredStatus,
    gained: Vec<u32>,
    lost: Vec<u32>,
    unmeasured: [Vec<u32>; 2],
    observed: [usize; 2],
    ln_p: f64,
    ln_q: f64,
}

/// The changes, each side's recaptured fraction and correlation, its number of complexes, and the common proteins.
type Findings = (Vec<StoredChange>, [(f64, f64); 2], [usize; 2], usize);
/// Each change's reason and expected counts.
type Explanations = Vec<(Option<usize>, [Option<f64>; 2])>;

/// Writes `comparison` in the present version.
pub fn write(comparison: &Comparison, out: &mut dyn Write) -> io::Result<()> {
    let Comparison { clustering, changes, depths, found, common, .. } = comparison;
    let store_change = |change: &Change| {
        let Change { members, gained, lost, unmeasured, observed, ln_p, ln_q, .. } = change.clone();
        let status = match change.status {
            Status::Shared => StoredStatus::Shared,
            Status::Rewired => StoredStatus::Rewired,
            Status::Specific(side) => StoredStatus::Specific(side),
            Status::Undecided => StoredStatus::Undecided,
        };
        let reason = REASONS.iter().position(|&reason| Some(reason) == change.reason);
        (
            StoredChange { members, status, gained, lost, unmeasured, observed, ln_p, ln_q },
            (reason, change.expected),
        )
    };
    let (changes, explanations): (_, Explanations) = changes.iter().map(store_change).unzip();
    let findings: Findings =
        (changes, depths.map(|depth| (depth.recaptured, depth.correlation)), *found, *common);
    let findings = encode_to_vec((findings, explanations), standard()).map_err(io::Error::other)?;
    let mut stored_clustering = Vec::new();
    crate::store::write(clustering, &mut stored_clustering)?;
    let body = encode_to_vec((stored_clustering, findings), standard()).map_err(io::Error::other)?;
    [SIGNATURE, &crc32fast::hash(&body).to_le_bytes(), &body]
        .into_iter()
        .try_for_each(|part| out.write_all(part))
}

/// Reads what [`write()`] wrote. `None` if the bytes are damaged, or of a later version.
pub fn read(bytes: &[u8]) -> Option<Comparison> {
    let (checksum, body) = bytes.strip_prefix(SIGNATURE)?.split_first_chunk()?;
    let body = Some(body).filter(|body| u32::from_le_bytes(*checksum) == crc32fast::hash(body))?;
    let ((clustering, findings), _): ((Vec<u8>, Vec<u8>), _) = decode_from_slice(body, standard()).ok()?;
    read_parts(&clustering, &findings)
}

/// Reads the two byte strings of the file, or of a pickle of release 0.2.0.
pub fn read_parts(clustering: &[u8], findings: &[u8]) -> Option<Comparison> {
    let ((changes, depths, found, common), length): (Findings, _) =
        decode_from_slice(findings, standard()).ok()?;
    let mut explanations: Explanations = match &findings[length..] {
        [] => Vec::new(),
        rest => decode_from_slice(rest, standard()).ok()?.0,
    };
    explanations.resize(changes.len(), Default::default());
    let restore_change = |(change, (reason, expected)): (StoredChange, (Option<usize>, _))| {
        let StoredChange { members, status, gained, lost, unmeasured, observed, ln_p, ln_q } = change;
        let status = match status {
            StoredStatus::Shared => Status::Shared,
            StoredStatus::Rewired => Status::Rewired,
            StoredStatus::Specific(side) => Status::Specific(side),
            StoredStatus::Undecided => Status::Undecided,
        };
        let reason = reason.and_then(|index| REASONS.get(index).copied());
        Change { members, status, reason, gained, lost, unmeasured, observed, expected, ln_p, ln_q }
    };
    Some(Comparison {
        clustering: crate::store::read(clustering).ok()?,
        changes: changes.into_iter().zip(explanations).map(restore_change).collect(),
        depths: depths.map(|(recaptured, correlation)| Depth { recaptured, correlation }),
        found,
        common,
        warnings: Default::default(),
    })
}
